"""Everything that a project holds, as immutable values."""
