"""Which DICOM films are of one person, and of which visit. Neither an ID nor a date is kept."""

import base64
import hmac
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from aias_app.curves.curve import Identity
from aias_app.errors import InputError
from aias_app.formats.pictures.finding import PICTURE_SUFFIXES
from aias_app.progress import Progress, unreported

_TAGS = ["PatientID", "IssuerOfPatientID", "StudyDate"]
# What anonymisers leave in every film, of whomever it is.
_NOBODY = re.compile(r"[\W_0X]*|(ANON[A-Z]*|UNKNOWN|NONE|N/?A|REMOVED|PATIENT|(NO)?ID)[\W_0]*")


def identities(
    films: Sequence[Path], secret: bytes, progress: Progress = unreported
) -> dict[Path, Identity]:
    """A pseudonym for each film that states its patient, and its visit, counted from 1 by date.

    The same `secret` gives the same pseudonyms, and without it none can be guessed back. Visits
    are counted among these films, and are left empty unless somebody has several.
    """
    stated: dict[Path, tuple[str, str]] = {}
    dates: dict[str, set[str]] = {}
    for done, path in enumerate(films):
        progress(done, len(films))
        if found := _patient(path):
            subject = pseudonym(found[0], secret)
            stated[path] = subject, found[1]
            dates.setdefault(subject, set()).update(filter(None, found[1:]))
    has_visits = any(len(own) > 1 for own in dates.values())
    visits = {
        (subject, date): str(number)
        for subject, own in dates.items()
        for number, date in enumerate(sorted(own) if has_visits else (), 1)
    }
    return {path: Identity(key[0], visit=visits.get(key, "")) for path, key in stated.items()}


def pseudonym(name: str, secret: bytes = b"") -> str:
    digest = hmac.digest(secret, name.encode(errors="replace"), "sha256")
    return "P" + base64.b32encode(digest)[:9].decode()


def _patient(path: Path) -> tuple[str, str] | None:
    """Who it is, and the date."""
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return None
    import pydicom

    from aias_app.formats.pictures.tags import discreet, text

    with suppress(InputError, OSError), discreet():
        data = pydicom.dcmread(path, force=True, stop_before_pixels=True, specific_tags=[*_TAGS])
        patient, issuer, date = (text(data, keyword) for keyword in _TAGS)
        if not _NOBODY.fullmatch(patient):
            return f"{issuer}\\{patient}", date.replace(".", "")
    return None
