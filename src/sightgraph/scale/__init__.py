"""Work that outgrows a machine: lists for everyone as Parquet files, and workers on a Dask cluster."""
