"""Which rows are one attraction, under which id and with which values."""
