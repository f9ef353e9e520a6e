"""Other tools' files, a module a format."""
