"""A study's state, its edits, and the jobs that every front end runs.

The state: state, film, outline, run, ids. Its file: project.
Edits: edits, reshape, calibrating, landmarking, automatic, relink, importing.
Undo: change, history.
Jobs: all other modules.
"""
