"""Choosing among the structures of a specimen, and giving each curve a name of its own."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.records import ALL_STRUCTURES, Contents, Ignored, Question, RawCurve


def choose(traces: list[RawCurve], wanted: str | None, contents: Contents) -> list[RawCurve]:
    """The traces of one structure. With none wanted, that is the commonest, and it is asked."""
    labels: dict[str, str] = {}
    for trace in traces:
        if trace.structure:
            labels.setdefault(trace.structure.casefold(), trace.structure)
    if not labels or (len(labels) == 1 and wanted is None):
        return traces
    counts = Counter(trace.structure.casefold() for trace in traces if trace.structure)
    key = counts.most_common(1)[0][0] if wanted is None else wanted.strip().casefold()
    if key in labels:
        kept = [trace for trace in traces if trace.structure.casefold() in (key, "")]
    elif key == ALL_STRUCTURES:
        kept = traces
    else:
        kept = [trace for trace in traces if str(trace.number) == key or not trace.structure]
        if not any(trace.structure for trace in kept):
            known = ", ".join(list(labels.values())[:20])
            raise InputError(f"{traces[0].file}: has no structure {wanted}; there are {known}")
    if len(labels) > 1:
        choices: dict[str | int, str] = {
            label: f"{'Curve ' * label.isdecimal()}{label} ({counts[folded]:,} found)"
            for folded, label in labels.items()
        }
        choices[ALL_STRUCTURES] = f"All, as one set ({len(traces):,} found)"
        file = next((t.file for t in traces if t.number > 1), None)
        text = (
            f"{file.name + ' holds' if file else 'The files hold'} several structures. Which one?"
        )
        answer = labels.get(key, key)
        contents.questions.append(Question("structure", text, choices, answer, wanted is None))
    seen = {(trace.file, trace.name) for trace in kept}
    for trace in traces:
        if (trace.file, trace.name) not in seen:
            seen.add((trace.file, trace.name))
            cause = f"{trace.name} has no structure {labels.get(key, key)}".strip()
            contents.ignored.append(Ignored(trace.file, cause, trace.line))
    return kept


def name_all(traces: Sequence[RawCurve]) -> list[str]:
    """Distinct IDs. Where names clash, the structure, file or folder that differs is added."""
    names = [cells.composed(trace.name or trace.file.stem).strip() for trace in traces]
    for group in files.clashes(names):
        if len({traces[k].structure.casefold() for k in group}) > 1:
            for k in group:
                names[k] = f"{names[k]}_{traces[k].structure}".removesuffix("_")
    for group in files.clashes(names):
        places = [_place(traces[k]) for k in group]
        if len(set(places)) == 1:
            places = [(traces[k].file.suffix[1:],) for k in group]
        for k, name in zip(group, files.told_apart(names[group[0]], places, "/"), strict=True):
            names[k] = name
    return files.distinct(map(cells.composed, names))


def _place(trace: RawCurve) -> tuple[str, ...]:
    folder = Path(trace.file).parent.resolve().parts
    return (*folder, trace.file.stem) if trace.name else folder
