"""GDAL as a library. Results stay in memory, and rasters have 64 bits a cell, as Biotope's do."""
import os

import numpy
from osgeo import gdal, ogr

gdal.UseExceptions()
ogr.UseExceptions()
MEMORY = {"format": "MEM", "outputType": gdal.GDT_Float64}


def raster(path):
    return gdal.Translate("", path, bandList=[1], **MEMORY)


def hourly(source, hours, path, options):
    """Writes NetCDF with the source's cells, one higher in each hour."""
    cells = gdal.Open(source).ReadAsArray()
    made = gdal.GetDriverByName("netCDF").CreateMultiDimensional(path, [], [f"FORMAT={'NC4' if options else 'NC'}"])
    root, dimensions = made.GetRootGroup(), []
    for name, length, units, step in [
        ("time", hours, "hours since 2020-01-01", 1),
        ("lat", cells.shape[0], "degrees_north", 0.01),
        ("lon", cells.shape[1], "degrees_east", 0.01),
    ]:
        dimensions.append(root.CreateDimension(name, None, None, length))
        axis = root.CreateMDArray(name, dimensions[-1:], gdal.ExtendedDataType.Create(gdal.GDT_Float64))
        axis.SetUnit(units)
        axis.WriteArray(numpy.arange(length, dtype=float) * step)
    heat = root.CreateMDArray("heat", dimensions, gdal.ExtendedDataType.Create(gdal.GDT_Float32), options)
    heat.WriteArray(numpy.stack([cells + hour for hour in range(hours)]))


def each_band(path):
    dataset = gdal.Open(path)
    for band in range(dataset.RasterCount):
        cells = dataset.GetRasterBand(band + 1).ReadAsArray(buf_type=gdal.GDT_Float64)
    return cells


def vector(path, **options):
    return gdal.VectorTranslate("", path, format="Memory", **options)


def blank(like):
    made = gdal.GetDriverByName("MEM").Create("", like.RasterXSize, like.RasterYSize, 1, gdal.GDT_Float64)
    made.SetGeoTransform(like.GetGeoTransform())
    made.SetProjection(like.GetProjection())
    return made


def burn(like, shapes, **options):
    made = blank(like)
    gdal.Rasterize(made, shapes, **(options or {"burnValues": [1]}))
    return made


def proximity(targets):
    made = blank(targets)
    gdal.ComputeProximity(targets.GetRasterBand(1), made.GetRasterBand(1), ["DISTUNITS=GEO"])
    return made


def mean(dataset):
    return dataset.GetRasterBand(1).ComputeStatistics(False)[2]


def zonal(values, zones):
    """The count, sum, least and greatest in each zone, by the cells' centres."""
    labels = burn(values, zones, attribute="zone").ReadAsArray().astype(int).ravel()
    order = labels.argsort(kind="stable")
    cells, counts = values.ReadAsArray().ravel()[order], numpy.bincount(labels)
    starts = (counts.cumsum() - counts)[counts > 0]
    return [counts] + [fold.reduceat(cells, starts) for fold in (numpy.add, numpy.minimum, numpy.maximum)]


def fresh(path):
    if os.path.exists(path):
        os.remove(path)
    return path
