"""Automatic tracing on the Annotate page: search, drop a shape, refit while dragging, review."""
