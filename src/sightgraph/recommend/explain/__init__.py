"""The reasons for a recommendation."""
