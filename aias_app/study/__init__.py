"""A study's state, its edits, its file, and the jobs that every front end runs."""
