"""The Model step: a search, and live views of the model that it finds."""
