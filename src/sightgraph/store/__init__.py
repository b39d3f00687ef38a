"""The project folder: the SQLite database and array files."""
