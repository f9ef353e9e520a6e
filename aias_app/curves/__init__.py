"""The curve type and its geometry."""
