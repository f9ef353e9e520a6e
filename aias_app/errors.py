"""The error that users are meant to read."""


class InputError(ValueError):
    """Something the user can put right. The message is one line that names the input and cause."""
