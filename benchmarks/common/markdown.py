"""Figures as the docs show them."""


def table(header, rows, title=""):
    """Print each row as soon as it is measured."""
    header = list(header)
    print(f"{title}\n\n" * bool(title) + _line(header) + "\n" + "|---" * len(header) + "|")
    for row in rows:
        print(_line(row), flush=True)
    print()


def _line(cells):
    return f"| {' | '.join(map(str, cells))} |"
