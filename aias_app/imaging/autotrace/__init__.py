"""Automatic tracing: learn a specimen from traced images, and find it in others."""
