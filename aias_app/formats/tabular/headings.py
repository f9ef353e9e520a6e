"""What people call the columns of their tables, as `cells.column_key` spells it."""

from collections.abc import Sequence

from aias_app.formats import cells

ID_COLUMNS = (
    *("curve", "curveid", "curvename", "id", "specimen", "specimenid", "name", "subject"),
    *("subjectid", "patient", "patientid", "participant", "participantid", "sample", "sampleid"),
    *("case", "caseid", "shape", "shapeid", "file", "filename", "image", "imageid", "label", "eid"),
)
SUBJECT_COLUMNS = (
    *("subject", "subjectid", "patient", "patientid", "participant", "participantid", "person"),
    "eid",
)
SIDE_COLUMNS = ("side", "hip", "laterality")
VISIT_COLUMNS = ("visit", "visitid", "timepoint", "session", "wave")


def find_column(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """The place of the column that bears the earliest of the wanted names."""
    keys = [cells.column_key(name) for name in names]
    return next((keys.index(key) for key in wanted if key in keys), None)
