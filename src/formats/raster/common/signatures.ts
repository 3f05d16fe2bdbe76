// How raster files begin. They are apart from the formats, so that the registry can test them without loading any.

export const TIFF_SIGNATURE = /^(II[*+]\0|MM\0[*+])/;
/** Classic, or else HDF5. */
export const NETCDF_SIGNATURE = /^(CDF[^ -~\s]|\x89HDF\r\n)/;
export const PNG_SIGNATURE = /^\x89PNG\r\n/;
export const JPEG_SIGNATURE = /^\xff\xd8\xff/;
export const PGM_SIGNATURE = /^(\xef\xbb\xbf)?P[2356]\s+[#\d]/;
/** The words of an ESRI ASCII grid's header. */
export const ASCII_KEYS = "ncols|nrows|[xy]ll(?:corner|center|centre)|cellsize|dx|dy|[xy]dim|nodata(?:_?value)?";
export const ASCII_SIGNATURE = new RegExp(`^(\xef\xbb\xbf)?\\s*(${ASCII_KEYS})\\s+[-+.\\d]`, "im");
