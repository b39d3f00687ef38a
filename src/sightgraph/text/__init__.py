"""Reading meaning out of text."""
