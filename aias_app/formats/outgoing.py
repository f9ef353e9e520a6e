"""What a writer knows of all the specimens that are written together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Point
from aias_app.formats import files
from aias_app.formats.pictures.finding import image_name
from aias_app.formats.pictures.images import Header, readable_header


@dataclass(frozen=True)
class Outgoing:
    images: Mapping[str, Path]  # by specimen
    structures: tuple[str, ...]
    landmarks: tuple[str, ...]  # free points too
    is_paired: bool  # some image bears both sides
    aliases: Mapping[Path, str]  # for images whose own names are not to be told
    _headers: dict[Path | None, Header | None] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        specimens: Sequence[Configuration],
        images: Mapping[str, Path],
        aliases: Mapping[Path, str],
    ) -> "Outgoing":
        sided = {(images.get(each.name), each.identity.side) for each in specimens}
        return cls(
            images,
            tuple(dict.fromkeys(name for each in specimens for name in each.curves)),
            tuple(dict.fromkeys(name for each in specimens for name in landmarks_of(each))),
            any(image and side == "left" and (image, "right") in sided for image, side in sided),
            aliases,
        )

    @property
    def has_several(self) -> bool:
        return len(self.structures) > 1

    def reference(self, specimen: Configuration, folder: Path) -> str:
        """How a file in the folder names the specimen's image, where its format must."""
        if (image := self.images.get(specimen.name)) is None:
            return ""
        if image not in self.aliases:
            return files.path_from(folder, image)
        return files.file_names([self.aliases[image]])[0] + image.name.removeprefix(
            image_name(image)
        )

    def header(self, specimen: Configuration) -> Header | None:
        if (image := self.images.get(specimen.name)) not in self._headers:
            self._headers[image] = readable_header(image)
        return self._headers[image]


def landmarks_of(specimen: Configuration) -> dict[str, Point]:
    """Those on its curves, and its free points."""
    on_curves = (curve.landmarks.items() for curve in specimen.curves.values())
    return {name: at for placed in (*on_curves, specimen.points.items()) for name, at in placed}


def described(specimen: Configuration) -> dict[str, object]:
    """The attributes that tell whose a shape is, and which points are free."""
    stated = {"specimen": specimen.name, **vars(specimen.identity), "free": list(specimen.points)}
    return {key: value for key, value in stated.items() if value}
