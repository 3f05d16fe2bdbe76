"""Writes the Parquet files beside it, with pandas and pyarrow. The tests hold the values."""
import datetime, decimal, json, os, struct

import pandas, pyarrow, pyarrow.parquet

os.chdir(os.path.dirname(os.path.abspath(__file__)))
trips = pandas.DataFrame({"took": pandas.to_timedelta(["90s", None]).as_unit("ns"), "n": [1, 2]})
trips.rename_axis("trip").iloc[::-1].to_parquet("range-index.parquet", compression="gzip")
trips.set_axis(["a", "b"]).to_parquet("text-index.parquet", compression="brotli")

table = pyarrow.table({
    "took": pyarrow.array([1500], pyarrow.duration("ms")),
    "leaves": [datetime.time(6, 30)],
    "fare": [decimal.Decimal("0.3")],
    "stops": [[1, 2]],
})
pyarrow.parquet.write_table(table, "arrow.parquet", compression="zstd")

utm = {"id": {"authority": "EPSG", "code": 32633}}
geo = {"version": "1.1.0", "primary_column": "site", "columns": {
    "path": {"encoding": "linestring", "geometry_types": []},
    "site": {"encoding": "WKB", "geometry_types": [], "crs": utm, "covering": {"bbox": {"xmin": ["bbox", "xmin"]}}},
}}
table = pyarrow.table({
    "name": ["well", "lost"],
    "path": [[{"x": 15.0, "y": 45.0}, {"x": 16.0, "y": 46.0}], None],
    "site": [struct.pack("<BI3d", 1, 1001, 500000, 0, 7), None],
    "bbox": [{"xmin": 500000.0}, None],
})
pyarrow.parquet.write_table(table.replace_schema_metadata({"geo": json.dumps(geo)}), "geo.parquet", compression="lz4")
