"""The Results step: the study's table, its statistics and its report."""
