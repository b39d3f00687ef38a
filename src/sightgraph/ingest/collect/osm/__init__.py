"""Sights from OpenStreetMap, through the Overpass API."""
