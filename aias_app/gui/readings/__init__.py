"""The reader, and the readings of a specimen."""
