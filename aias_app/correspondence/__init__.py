"""Finding which points correspond across curves."""
