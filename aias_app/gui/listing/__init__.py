"""The list of curves and films."""
