"""The claims of Ericsson and Åström's paper, measured. Prints the tables of docs/paper.md.

    python benchmarks/paper.py FOLDER [--sets hands femurs letter_g]

FOLDER holds SET/curves/ and, where there are landmarks, SET/landmarks.csv.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from aias_app.curves.polyline import project
from aias_app.report import comparison_tables, tables
from aias_app.study.comparison.assessment import STRICT, assess, with_strict
from aias_app.study.comparison.presets import EXPERIMENTS
from aias_app.study.comparison.ranking import Comparison
from aias_app.study.comparison.runs import UNGUIDED, completed, landmark_names, plan

from common.markdown import table
from common.outlines import read_set

REPEATS = 3  # of each search, of which the quickest counts
INNER_LANDMARKS = 9  # with the two ends, the paper's 11


def with_few_landmarks(curves):
    """Those that best outline the first curve: on a hand, the tips and the clefts."""
    first = curves[0]
    names, points = list(first.landmarks), np.array(list(first.landmarks.values()))
    if len(names) <= INNER_LANDMARKS:
        return curves
    positions, kept = project(first.points, points)[0], []
    for _ in range(INNER_LANDMARKS):
        inner = points[sorted(kept, key=positions.__getitem__)]
        kept.append(
            project(np.vstack([first.points[0], inner, first.points[-1]]), points)[1].argmax()
        )
    wanted = {names[k] for k in kept}
    return [
        replace(curve, landmarks={k: at for k, at in curve.landmarks.items() if k in wanted})
        for curve in curves
    ]


def measured(curves, chosen):
    runs = (completed(curves, chosen) for _ in range(REPEATS))
    return assess(min(runs, key=lambda run: run.history[-1, 0]), curves)


def show_claims(sets):
    for experiment in EXPERIMENTS.values():
        found = [{v.claim: v for v in experiment.verdicts(runs)} for runs in sets.values()]
        rows = [
            [claim.text, *(cell(verdicts.get(claim.text)) for verdicts in found)]
            for claim in experiment.claims
        ]
        table(["Claim", *sets], rows, f"### {experiment.title} ({experiment.figures})")


def cell(verdict):
    if verdict is None:
        return "no landmarks"
    outcome = verdict.outcome if verdict.outcome == "holds" else f"**{verdict.outcome}**"
    return f"{outcome}: {verdict.measured}"


def show_strict(sets):
    rows = {}
    for runs in sets.values():
        for run in runs:
            if run.run.settings.guard and run.run.settings.marks == UNGUIDED.marks:
                figures = with_strict([run])[0].figures
                pair = (tables.figure(float(figures[key])) for key in ("leave_one_out", STRICT))
                rows.setdefault(run.name, [run.name]).append(" / ".join(pair))
    table(["Method", *sets], rows.values(), "### Leave-one-out error, plain / strict")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", default=["hands", "femurs", "letter_g"])
    args = parser.parse_args()
    sets, variances = {}, None
    for name in args.sets:
        curves = read_set(args.folder / name)
        few, has_key = with_few_landmarks(curves), bool(landmark_names(curves))
        plans = [each for e in EXPERIMENTS.values() for each in e.plans(has_key)]
        plans.append(plan(replace(UNGUIDED, method="arc-length")))
        sets[name] = [measured(few, chosen) for chosen in dict.fromkeys(plans)]
        if has_key and variances is None:
            dense = [run for run in sets[name] if run.run.settings.marks != UNGUIDED.marks]
            by_hand = next(run.run.settings for run in dense if run.pinned)
            every = f"Hand-built from all {len(curves[0].landmarks)} landmarks"
            dense.append(measured(curves, plan(by_hand, every)))
            title = f"### Variance by mode on {name}, in (% of size)² (table 1)"
            variances = *comparison_tables.variance_by_mode(Comparison(dense)).plain(), title
    show_claims(sets)
    if variances:
        table(*variances)
    show_strict(sets)


if __name__ == "__main__":
    main()
