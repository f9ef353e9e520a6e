"""Comparing methods: making runs, assessing each, and ranking them."""
