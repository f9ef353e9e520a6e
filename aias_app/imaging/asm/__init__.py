"""Active Shape Model search: learn an outline from traced images, and find it in others."""
