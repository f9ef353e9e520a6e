"""What a study found: its one table, its counts, and how shape goes with its variables."""
