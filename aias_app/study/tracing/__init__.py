"""Automatic tracing on files and studies: training, batches, and what is made of a fit."""
