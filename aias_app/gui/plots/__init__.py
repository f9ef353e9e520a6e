"""Charts, drawn live."""
