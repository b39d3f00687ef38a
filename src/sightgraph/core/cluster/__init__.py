"""Parallel work on a Dask cluster."""
