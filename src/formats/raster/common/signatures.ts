// How raster files begin. They are apart from the formats, so that the registry can test them without loading any.

export const TIFF_SIGNATURE = /^(II[*+]\0|MM\0[*+])/;
/** The words of an ESRI ASCII grid's header. */
export const ASCII_KEYS = "ncols|nrows|[xy]ll(?:corner|center|centre)|cellsize|dx|dy|[xy]dim|nodata(?:_?value)?";
export const ASCII_SIGNATURE = new RegExp(`^(\xef\xbb\xbf)?\\s*(${ASCII_KEYS})\\s+[-+.\\d]`, "im");
