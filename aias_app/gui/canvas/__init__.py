"""A film with its tracings, and what a tool or a panel needs to work on it."""
