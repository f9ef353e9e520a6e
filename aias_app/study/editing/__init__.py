"""Edits, each a function from study to study, and their undo."""
