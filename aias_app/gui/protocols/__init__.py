"""Choosing, making and sharing a protocol."""
