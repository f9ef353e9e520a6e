"""Seeded synthetic hip radiographs whose true outlines are known."""
