"""Which of the files' curves make one specimen, and which of its structures are wanted."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves.curve import Identity
from aias_app.curves.protocol import SOLE
from aias_app.errors import InputError
from aias_app.formats import cells
from aias_app.formats.assembling.naming import identity_in
from aias_app.formats.records import (
    ALL_STRUCTURES,
    TOGETHER,
    Contents,
    Ignored,
    Question,
    RawCurve,
)

Parts = list[RawCurve]  # of one specimen
_NO_NAME = re.compile(r"[-\d.]+|#[\da-f]{6}")  # a number or a colour


def specimens_among(
    traces: list[RawCurve], wanted: str | None, single: bool, contents: Contents
) -> list[Parts]:
    """With none `wanted`, a specimen has all its structures, unless only a `single` one will do."""
    if wanted in (None, TOGETHER):
        _labels_into_sides(traces)
    _sides_into_names(traces)
    labels = _spelled_alike(traces)
    if not labels or (len(labels) == 1 and wanted in (None, TOGETHER)):
        return [[trace] for trace in traces]
    specimens = _together(traces)
    can_join = not single and any(len(parts) > 1 for parts in specimens)
    nameless = [label for label in labels if _NO_NAME.fullmatch(label)]
    if not wanted and (len(labels), len(nameless)) == (2, 1) and len(specimens) == len(traces):
        for trace in traces:  # such as a mask's only label, beside files that name theirs
            trace.structure *= trace.structure.casefold() not in nameless
        return specimens
    counts = Counter(trace.structure for trace in traces if trace.structure)
    answer = wanted or (TOGETHER if can_join else counts.most_common(1)[0][0])
    answer = labels.get(answer.strip().casefold(), answer.strip().casefold())
    if len(labels) > 1:
        required = wanted is None and not can_join
        contents.questions.append(_question(traces, counts, can_join, answer, required))
    if answer not in counts and answer == TOGETHER and not single:
        return specimens
    if answer not in counts and answer == ALL_STRUCTURES:
        return [[trace] for trace in traces]
    several = answer not in counts and not single
    return _chosen(specimens, answer.split(",") if several else [answer], labels, contents)


def name_structures(specimens: Sequence[Parts], pooled: bool) -> list[str]:
    """Give every curve its structure's name, and list the names. A lone number is no name."""
    curves = [trace for parts in specimens for trace in parts if not trace.is_points]
    names = list(dict.fromkeys(trace.structure for trace in curves))
    if pooled or all(sum(not trace.is_points for trace in parts) < 2 for parts in specimens):
        stated = [name for name in names if name]
        is_named = len(stated) == 1 and not _NO_NAME.fullmatch(stated[0])
        names = [stated[0] if is_named else SOLE] * bool(curves)
        for trace in curves:
            trace.structure = names[0]
    elif "" in names:
        for trace in curves:
            trace.structure = trace.structure or SOLE
    return list(dict.fromkeys(name or SOLE for name in names))


def _labels_into_sides(traces: Sequence[RawCurve]) -> None:
    """Curves that are all labelled just left or right are specimens of their own."""
    if all(cells.side(label) for label in {trace.structure for trace in traces} - {""}):
        for trace in traces:
            if trace.structure:
                trace.identity = replace(
                    trace.identity or Identity(), side=cells.side(trace.structure)
                )
                trace.structure = ""


def _sides_into_names(traces: Sequence[RawCurve]) -> None:
    """Where one ID stands for both sides, the side is added to it."""
    sided = [(trace, side) for trace in traces if (side := trace.identity and trace.identity.side)]
    hips = {(trace.file, trace.name, side) for trace, side in sided}
    if len({hip[:2] for hip in hips}) < len(hips):
        for trace, side in sided:
            if not identity_in(name := trace.name or trace.file.stem).side:
                trace.name = f"{name}_{side}"


def _spelled_alike(traces: Sequence[RawCurve]) -> dict[str, str]:
    """Femur and femur are one structure. The names, by their folded forms."""
    labels: dict[str, str] = {}
    for trace in traces:
        if trace.structure:
            label = cells.composed(trace.structure)
            trace.structure = labels.setdefault(label.casefold(), label)
    return labels


def _together(traces: Sequence[RawCurve]) -> list[Parts]:
    groups: dict[tuple, Parts] = {}
    for trace in traces:
        groups.setdefault((trace.file, trace.name, trace.group), []).append(trace)
    return [parts for group in groups.values() for parts in _instances(group)]


def _instances(group: Parts) -> Iterator[Parts]:
    """Two femurs and two roofs on one film are two hips: each part goes with the nearest."""
    kinds: dict[str, Parts] = {}
    for trace in group:
        kinds.setdefault(trace.structure, []).append(trace)
    if len(kinds) == len(group):
        yield group
        return
    from scipy.optimize import linear_sum_assignment

    commonest, *others = sorted(kinds.values(), key=len, reverse=True)
    specimens = [[trace] for trace in commonest]
    for kind in others:
        gaps = np.abs(_middles(kind)[:, None] - _middles(commonest))
        for part, owner in zip(*linear_sum_assignment(gaps), strict=True):
            specimens[owner].append(kind[part])
    yield from (sorted(parts, key=lambda trace: trace.number) for parts in specimens)


def _middles(traces: Parts) -> np.ndarray:
    sound = (np.clip(np.nan_to_num(trace.points), -1e30, 1e30) for trace in traces)
    return np.array([complex(*points.sum(0)) / max(len(points), 1) for points in sound])


def _question(
    traces: Parts, counts: Counter[str], can_join: bool, answer: str, required: bool
) -> Question:
    choices: dict[str | int, str] = {TOGETHER: "All, as parts of one specimen"} if can_join else {}
    for label, count in counts.items():
        choices[label] = f"{'Curve ' * label.isdecimal()}{label} ({count:,} found)"
    choices[ALL_STRUCTURES] = f"All, as one set ({len(traces):,} found)"
    file = next((trace.file for trace in traces if trace.number > 1), None)
    text = f"{file.name + ' holds' if file else 'The files hold'} several structures."
    return Question(
        "structure", f"{text} Which{' one' * (not can_join)}?", choices, answer, required
    )


def _chosen(
    specimens: Sequence[Parts], wanted: Sequence[str], labels: dict[str, str], contents: Contents
) -> list[Parts]:
    """By label, or by number among the parts of a file."""
    keys = [key.strip().casefold() for key in wanted]
    names, numbers = {labels[key] for key in keys if key in labels}, set(keys) - labels.keys()
    known = {str(trace.number) for parts in specimens for trace in parts if trace.structure}
    if unknown := sorted(numbers - known):
        there = ", ".join(list(labels.values())[:20])
        raise InputError(
            f"{specimens[0][0].file}: has no structure {unknown[0]}; there are {there}"
        )
    kept, lacking = [], {}
    for parts in specimens:
        own = [t for t in parts if t.structure in (*names, "") or str(t.number) in numbers]
        if own:
            kept.append(own)
        else:
            lacking[parts[0].file, parts[0].name] = parts[0]
    for parts in kept:
        lacking.pop((parts[0].file, parts[0].name), None)
    for trace in lacking.values():
        cause = f"{trace.name} has no structure {' or '.join(wanted)}".strip()
        contents.ignored.append(Ignored(trace.file, cause, trace.line))
    return kept
