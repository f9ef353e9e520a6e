"""Measurements on the Annotate page."""
