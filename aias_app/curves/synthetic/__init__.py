"""Seeded synthetic outlines whose true landmarks are known."""
