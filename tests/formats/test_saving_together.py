"""An export is all or none, wherever it is cut short, and leaves nothing of its own behind."""

import itertools
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from aias_app.errors import InputError
from aias_app.formats.saving import together, write_text

OLD = {"curves/a.csv": "1", "curves/b.csv": "2", "curves/c.csv": "3", "old.csv": "4", "t.csv": "5"}
NEW = {
    "curves/a.csv": "1",
    "curves/b.csv": "6",
    "curves/d.csv": "7",
    "new/e.csv": "8",
    "t.csv": "9",
}


def export(folder, files, outdated=()):
    with together(outdated=[folder / name for name in outdated], under=folder):
        for name, text in files.items():
            write_text(folder / name, text)


def contents(folder):
    assert not list(folder.rglob(".*"))
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("*.*")}


@pytest.fixture
def out(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    export(tmp_path / "out", OLD)
    return tmp_path / "out"


@pytest.mark.parametrize("own", [{}, {"curves/notes.txt": "mine"}])
@pytest.mark.parametrize("error", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("same_disk", [True, False])
def test_a_failure_at_any_rename_leaves_the_old_files(out, monkeypatch, own, error, same_disk):
    export(out, own)
    if not same_disk:
        monkeypatch.setattr(tempfile, "tempdir", str(out.parent / "unreachable"))
    calls = []

    def failing(rename):
        def move(source, target):
            if not Path(source).name.startswith("."):
                calls.append(source)
                if len(calls) == step:
                    raise error
            return rename(source, target)

        return move

    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, failing(getattr(Path, name)))
    for step in itertools.count(1):  # noqa: B007
        calls.clear()
        try:
            export(out, NEW, OLD)
            break
        except (KeyboardInterrupt, InputError):
            assert contents(out) == OLD | own
    assert step > 5
    assert contents(out) == NEW | own
    assert not list((out.parent / "temp").iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_killed_export_leaves_nothing_in_the_folder(out, name):
    script = f"""
import os, pathlib
from aias_app.formats.saving import together, write_text
with together():
    write_text(pathlib.Path("t.csv"), "new")
    write_text(pathlib.Path("more/u.csv"), "new")
    os.kill(os.getpid(), {getattr(signal, name).value})
"""
    env = os.environ | {"TMPDIR": tempfile.gettempdir()}
    assert subprocess.run([sys.executable, "-c", script], cwd=out, env=env).returncode
    assert contents(out) == OLD
    assert len(list((out.parent / "temp").iterdir())) == (name == "SIGKILL")


def test_what_a_killed_export_left_is_swept_once_it_is_old(tmp_path):
    for name in ("old", "live"):
        (tmp_path / f".aias-unfinished-{name}").mkdir()
    os.utime(tmp_path / ".aias-unfinished-old", (0, 0))
    write_text(tmp_path / "t.csv", "")
    assert {path.name for path in tmp_path.iterdir()} == {".aias-unfinished-live", "t.csv"}


@pytest.mark.skipif(os.name != "posix", reason="needs permissions")
def test_replacing_widens_no_permission(out):
    modes = {"curves": 0o700, "curves/b.csv": 0o600, "t.csv": 0o640}
    for name, mode in modes.items():
        (out / name).chmod(mode)
    export(out, NEW, OLD)
    assert {name: (out / name).stat().st_mode & 0o777 for name in modes} == modes
