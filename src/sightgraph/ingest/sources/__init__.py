"""Which stored source a file belongs to, and what a new version of it changes."""
