"""Sights from the listings of Wikivoyage."""
