"""Femur measurements on the Annotate page."""
