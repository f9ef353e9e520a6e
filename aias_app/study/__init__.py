"""A study's state, its edits, and the jobs that both front ends run."""
