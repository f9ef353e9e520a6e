"""Tests, intervals and classification on plain arrays. The unit of each is the subject."""
