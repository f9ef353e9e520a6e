"""The .aias file: an SQLite database with a row for each film, specimen, run and covariate."""

import json
import sqlite3
import stat
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.errors import InputError
from aias_app.formats.files import absolute
from aias_app.formats.saving import atomic
from aias_app.progress import Progress, unreported
from aias_app.study.editing.change import TABLES, VALUES, Change
from aias_app.study.project.migrations import STEPS, Tables
from aias_app.study.project.schema import VERSION, Beside, form_of
from aias_app.study.state.ids import in_order
from aias_app.study.state.report_plan import ReportPlan
from aias_app.study.state.study import Study
from aias_app.threads import no_collection

SUFFIX = ".aias"
APPLICATION_ID = int.from_bytes(b"AIAS")
BUSY_SECONDS = 3.0

_ALL_TABLES = (*TABLES, "project")
_COLUMNS = "name TEXT PRIMARY KEY, details TEXT NOT NULL, numbers BLOB NOT NULL, checksum INTEGER"
_JSON = json.JSONEncoder(default=np.generic.item, separators=(",", ":"))
# By the low byte of SQLite's result code.
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is in use by another program",
    sqlite3.SQLITE_CANTOPEN: "cannot be reached, or its folder is read-only",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_FULL: "is on a full disk",
    sqlite3.SQLITE_IOERR: "is on a disk that is full or failing",
    sqlite3.SQLITE_NOTADB: "is not an AIAS project, or is damaged",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is",
}


class ConflictError(InputError):
    """Someone else has saved the file since it was read."""


class ProjectFile:
    """A file, and the study that it holds. Nothing stays open between calls."""

    def __init__(self, path: Path, study: Study, stamp: str) -> None:
        self.path = path
        self.study = study
        self._stamp = stamp  # new with each commit, so that another writer is noticed

    @classmethod
    def open(cls, path: Path, progress: Progress = unreported) -> "ProjectFile":
        path = located(path)
        path.stat()
        with no_collection(), _transaction(path, "BEGIN") as database:
            version = _version(database, path)
            try:
                tables = _loaded(_rows(database, version), path.parent, progress)
                own = tables.pop("project")
                own = {"model_file": None, "report": ReportPlan(), **own}
                parts: dict[str, Any] = {name: in_order(table) for name, table in tables.items()}
                study = Study(**parts, **{name: own[name] for name in VALUES})
                if own["sizes"] != _sizes(study):
                    raise ValueError("rows are missing")
            except (ValueError, TypeError, LookupError, AttributeError, InputError) as error:
                raise InputError(f"{path} is damaged. Restore it from a backup.") from error
        return cls(path, study, own["stamp"])

    @classmethod
    def create(cls, path: Path, study: Study, like: Path | None = None) -> "ProjectFile":
        """Write a whole project, for no more people than may read the one that it is `like`.

        A file of that name is replaced only once the new one is safe.
        """
        path = located(path)
        with atomic(path, durable=True) as draft:
            with _transaction(path, "BEGIN", draft) as database:
                stamp = _write_afresh(database, study, path.parent)
            if like and like.exists():
                with suppress(OSError):  # some shares have no permissions
                    draft.chmod(mode := like.stat().st_mode | stat.S_IWUSR)
                    path.chmod(path.stat().st_mode & mode)  # if there is one, it hands on its own
            # The journal of a crash would be played back into the new file.
            journal(path).unlink(missing_ok=True)
        return cls(path, study, stamp)

    def save(self, study: Study) -> None:
        """Commit what differs from the last study saved: all of it, or none."""
        with _transaction(self.path, "BEGIN IMMEDIATE") as database:
            row = database.execute("SELECT details FROM project WHERE name = 'stamp'").fetchone()
            if row != (f'"{self._stamp}"',):
                raise ConflictError(f"{self.path} has been changed by someone else.")
            if (version := _version(database, self.path)) == VERSION:
                stamp = _write(database, self.study, study, self.path.parent)
            else:
                for table in _tables_of(version):
                    database.execute(f"DROP TABLE {table}")
                stamp = _write_afresh(database, study, self.path.parent)
        self.study, self._stamp = study, stamp


def read_project(path: Path) -> Study:
    return ProjectFile.open(path).study


def write_project(path: Path, study: Study) -> None:
    ProjectFile.create(path, study)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX and not path.is_dir()


def located(path: Path) -> Path:
    """Where a project lies: its images are beside the file, and not beside a link to it."""
    return path.resolve() if path.is_symlink() else absolute(path)


def journal(path: Path) -> Path:
    """Where SQLite keeps the means to take back a commit that was cut short."""
    return path.with_name(f"{path.name}-journal")


@contextmanager
def _transaction(path: Path, begin: str, new: Path | None = None) -> Iterator[sqlite3.Connection]:
    """On the file at `path`, or on a `new` one that is to take its place."""
    # An empty authority keeps a network share's host within the path, as SQLite asks.
    place = (new or path).as_uri().removeprefix("file:")
    address = f"file:{'' if place.startswith('///') else '//'}{place}?mode={'rwc' if new else 'rw'}"
    try:
        with closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as database:
            database.isolation_level = None
            database.text_factory = lambda text: text.decode(errors="surrogatepass")
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("PRAGMA secure_delete = ON")
            # A commit is the journal's removal, which lasts only once the folder is synced.
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute(begin)
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "is damaged")
        raise InputError(f"{path} {cause}.") from error


def _version(database: sqlite3.Connection, path: Path) -> int:
    """Of the file's format, if this program can read it."""
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is not an AIAS project.")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise InputError(f"{path} was saved by a newer AIAS. Update the program to open it.")
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    if version < 1 or not {name for (name,) in tables} >= set(_tables_of(version)):
        raise InputError(f"{path} is damaged.")
    return int(version)


def _tables_of(version: int) -> tuple[str, ...]:
    return _ALL_TABLES if version == VERSION else STEPS[version][0]


def _rows(database: sqlite3.Connection, version: int) -> Tables:
    """In today's format."""
    tables: Tables = {table: {} for table in _tables_of(version)}
    for table, rows in tables.items():
        query = f"SELECT name, details, numbers, checksum FROM {table}"
        for name, details, numbers, checksum in database.execute(query):
            if _checksum(name, details, numbers) != checksum:
                raise ValueError("a row has been altered")
            rows[name] = json.loads(details), numbers
    for older in range(version, VERSION):
        tables = STEPS[older][1](tables)
    return tables


def _loaded(stored: Tables, folder: Path, progress: Progress) -> dict[str, dict[str, Any]]:
    total, done = sum(map(len, stored.values())), 0
    tables: dict[str, dict[str, Any]] = {table: {} for table in stored}
    for table, rows in stored.items():
        for name, (details, numbers) in rows.items():
            tables[table][name] = form_of(table, name).load(details, Beside(folder, numbers))
            if (done := done + 1) % 1000 == 0:
                progress(done, total)
    return tables


def _write_afresh(database: sqlite3.Connection, study: Study, folder: Path) -> str:
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {VERSION}")
    for table in _ALL_TABLES:
        database.execute(f"CREATE TABLE {table} ({_COLUMNS})")
    return _write(database, Study(), study, folder)


def _write(database: sqlite3.Connection, saved: Study, study: Study, folder: Path) -> str:
    """What differs from the study that is saved. Gives the new stamp."""
    change, stamp = Change.between(saved, study), uuid.uuid4().hex
    for table in TABLES:
        _put(database, table, {n: new for n, (_, new) in getattr(change, table).items()}, folder)
    own = {name: getattr(study, name) for name in VALUES}
    _put(database, "project", own | {"stamp": stamp, "sizes": _sizes(study)}, folder)
    return stamp


def _put(database: sqlite3.Connection, table: str, rows: Mapping[str, Any], folder: Path) -> None:
    """Store each thing under its name; None deletes."""

    def stored(name: str, thing: Any) -> tuple[bytes, str, bytes, int]:
        beside = Beside(folder, bytearray())
        details = _JSON.encode(form_of(table, name).store(thing, beside))
        numbers = bytes(beside.numbers)
        return _bytes(name), details, numbers, _checksum(name, details, numbers)

    database.executemany(
        f"DELETE FROM {table} WHERE name = CAST(? AS TEXT)",
        ([_bytes(name)] for name, thing in rows.items() if thing is None),
    )
    database.executemany(
        f"INSERT OR REPLACE INTO {table} VALUES (CAST(? AS TEXT), ?, ?, ?)",
        (stored(name, thing) for name, thing in rows.items() if thing is not None),
    )


def _bytes(text: str) -> bytes:
    """A name taken from a file's need not be valid Unicode."""
    return text.encode(errors="surrogatepass")


def _checksum(name: str, details: str, numbers: bytes) -> int:
    return zlib.crc32(numbers, zlib.crc32(_bytes(name + details)))


def _sizes(study: Study) -> dict[str, int]:
    return {table: len(getattr(study, table)) for table in TABLES}
