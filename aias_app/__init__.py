"""Statistical shape models from traced outlines. docs/api.md describes these names."""

from pkgutil import resolve_name
from typing import Any

# Named and not imported, for the window must show before their libraries load.
_PLACES = {
    "SAMPLE_DATA": "about:SAMPLE_DATA",
    "__version__": "about:__version__",
    "InputError": "errors:InputError",
    "Curve": "curves.curve:Curve",
    "Configuration": "curves.configuration:Configuration",
    "read_protocol": "formats.protocol_file:read_protocol",
    "write_protocol": "formats.protocol_file:write_protocol",
    "read_curves": "api:read_curves",
    "read_specimens": "api:read_specimens",
    "mirror": "model.sides:mirror",
    "Settings": "correspondence.settings:Settings",
    "build": "study.build:build",
    "propose_landmarks": "study.proposals:propose_landmarks",
    "save_model": "formats.model_file:save_model",
    "load_model": "formats.model_file:load_model",
    "compare": "study.comparison.batch:compare",
    "write_comparison": "report.comparison_report:write_comparison",
    "write_report": "report.comparison_report:write_report",
    "charts": "report.comparison_report:charts",
    "save_chart": "report.export:save_chart",
    "Variable": "study.results.variables:Variable",
    "contrast": "study.results.contrast:contrast",
    "study_table": "api:study_table",
    "analyse": "study.results.analysis:analyse",
    "write_study_table": "study.results.exports:write_study_table",
    "write_study_report": "report.study_report:write_study_report",
    "agree": "study.readers.api:agree",
    "reader_agreements": "study.readers.api:reader_agreements",
    "write_agreement": "report.agreement_files:write_agreement",
    "draw_sample": "study.readers.api:draw_sample",
    "merge_reading": "study.readers.api:merge_reading",
    "pseudonymise": "study.pseudonyms:pseudonymise",
    "measure": "measuring.measure:measure",
    "measure_all": "measuring.measure:measure_all",
    "Construction": "curves.construction:Construction",
    "train_search": "api:train_search",
    "load_search": "api:load_search",
    "find_outlines": "api:find_outlines",
}
__all__ = [name for name in _PLACES if not name.startswith("_")]


def __getattr__(name: str) -> Any:
    if name not in _PLACES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_PLACES[name]}")


def __dir__() -> list[str]:
    return list(_PLACES)
