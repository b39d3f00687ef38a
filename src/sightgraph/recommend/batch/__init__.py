"""The lists of many users, written as Parquet."""
