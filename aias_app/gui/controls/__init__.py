"""The look, and small controls and dialogs that any page may use."""
