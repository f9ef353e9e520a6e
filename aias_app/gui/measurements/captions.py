"""How each measure is named, explained and coloured."""

from dataclasses import dataclass

from aias_app.curves import protocols


@dataclass(frozen=True)
class Caption:
    title: str
    colour: str  # of middling brightness, to show on a film and on a white canvas alike
    definition: str
    landmarks: tuple[str, ...]  # those that correct it

    @property
    def tip(self) -> str:
        return f"{self.definition}\nTo correct it, move or place: {' or '.join(self.landmarks)}."


_OF_THE_SHAFT = protocols.SHAFT_START, protocols.LESSER_TROCHANTER
CAPTIONS = {
    "head_diameter": Caption(
        "Head diameter",
        "#3d9be0",
        "Of the circle that fits the head best, leaving out a cam bump.",
        (protocols.UPPER_JUNCTION, protocols.LOWER_JUNCTION),
    ),
    "neck_width": Caption(
        "Neck width",
        "#1fbd8f",
        "The shortest distance across the neck.",
        (protocols.UPPER_NECK, protocols.LOWER_NECK),
    ),
    "neck_shaft_angle": Caption(
        "Neck-shaft angle",
        "#dd6fb0",
        "Between the axis of the neck and that of the shaft below the lesser trochanter.",
        _OF_THE_SHAFT,
    ),
    "alpha_angle": Caption(
        "Alpha angle",
        "#f0782a",
        "Between the neck's axis and the point where the upper outline leaves the head's circle.",
        (protocols.UPPER_JUNCTION,),
    ),
    "femoral_offset": Caption(
        "Femoral offset",
        "#9b8cf2",
        "From the centre of the head to the axis of the shaft.",
        _OF_THE_SHAFT,
    ),
}
