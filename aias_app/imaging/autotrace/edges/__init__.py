"""An Active Shape Model of one outline: it reads the edges in a strip along it, and no more."""
