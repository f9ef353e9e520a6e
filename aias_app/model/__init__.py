"""The shape model, and how good it is."""
