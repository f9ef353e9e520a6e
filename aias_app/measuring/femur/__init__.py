"""Measurements on the outline of a proximal femur."""
