"""Measurements, as constructions from the structures and points of a specimen."""
