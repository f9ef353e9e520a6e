"""The manual against itself and against the commands. test_api.py runs its Python."""

import re

import pytest

from aias_app.about import DOCS
from aias_app.cli.main import COMMANDS, main

README = DOCS.parent / "README.md"
PAGES = {path: path.read_text("utf-8") for path in (README, *sorted(DOCS.glob("*.md")))}
FLAG = r"(?<![\w-])--(?:no-)?([a-z][a-z-]*)"


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in PAGES[README]] == []


def test_the_flags_of_the_manual_are_those_of_the_commands(capsys):
    for command in ([], *([name] for name in COMMANDS)):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
    offered = set(re.findall(FLAG + r"(?<!-)\b(?!-)", capsys.readouterr().out))
    reference = PAGES[DOCS / "command-line.md"] + PAGES[DOCS / "formats.md"]
    assert set(re.findall(FLAG, reference)) == offered
