"""Specimens that were read twice: drawing them, bringing them back, and their agreement."""
