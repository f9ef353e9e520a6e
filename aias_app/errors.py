"""The error that users are meant to read."""


class InputError(ValueError):
    """Something the user can put right. The message is one line that names the input and cause."""


def explain(error: BaseException) -> str | None:
    """One line on an error that the user can put right; None for a fault of the program."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    return None
