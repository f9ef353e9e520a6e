"""Telling a study its subjects, sides and visits."""
