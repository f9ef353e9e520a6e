"""A protocol's parts and landmarks, as a tree that is being edited."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from aias_app.curves.protocol import FreePoint, Protocol, Structure
from aias_app.gui.controls import theme
from aias_app.study.state.ids import unused

SHAPES = {"Open curve": False, "Closed curve": True, "Open or closed": None}
POINT, LANDMARK = "Free point", "Landmark"
_ICONS = {POINT: "rhombus-medium", LANDMARK: "map-marker-outline", "Closed curve": "vector-ellipse"}


class Entry(QTreeWidgetItem):
    def __init__(self, name: str, kind: str, guide: str = "", is_new: bool = False) -> None:
        super().__init__([name])
        self.first_name = "" if is_new else name
        self.guide = guide
        self.set_kind(kind)

    @property
    def name(self) -> str:
        return self.text(0).strip()

    @property
    def kind(self) -> str:
        return self.text(1)

    def set_kind(self, kind: str) -> None:
        self.setText(1, kind)
        self.setIcon(0, theme.icon(_ICONS.get(kind, "vector-curve"), "muted"))


@dataclass(frozen=True)
class Draft:
    structures: tuple[Structure, ...]
    points: tuple[FreePoint, ...]
    renamed: dict[str, str]
    landmarks: dict[str, dict[str, str]]  # those renamed, by their structure's new name


class PartTree(QTreeWidget):
    """The structures, each with its landmarks, and below them the free points."""

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setAccessibleName("Parts and landmarks")
        self.setHeaderHidden(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    @property
    def entry(self) -> Entry | None:
        item = self.currentItem()
        return item if isinstance(item, Entry) else None

    @property
    def part(self) -> Entry | None:
        """The current entry, or its structure if it is a landmark."""
        item = self.entry and (self.entry.parent() or self.entry)
        return item if isinstance(item, Entry) else None

    def fill(self, protocol: Protocol, current: str = "") -> None:
        self.clear()
        kinds = {closed: kind for kind, closed in SHAPES.items()}
        for each in protocol.structures:
            self.addTopLevelItem(entry := Entry(each.name, kinds[each.closed], each.guide))
            entry.addChildren([Entry(name, LANDMARK) for name in each.landmarks])
        self.addTopLevelItems([Entry(each.name, POINT, each.guide) for each in protocol.points])
        self.expandAll()
        parts = _under(self.invisibleRootItem())
        self.setCurrentItem(next((each for each in parts if each.name == current), parts[0]))

    def draft(self) -> Draft:
        parts = _under(self.invisibleRootItem())
        structures = (
            Structure(s.name, SHAPES[s.kind], tuple(each.name for each in _under(s)), s.guide)
            for s in parts
            if s.kind != POINT
        )
        points = (FreePoint(each.name, each.guide) for each in parts if each.kind == POINT)
        landmarks = {each.name: _renamed(_under(each)) for each in parts}
        return Draft(tuple(structures), tuple(points), _renamed(parts), landmarks)

    def add(self, kind: str) -> None:
        """After the current entry if that is of its sort, and else after the last that is."""
        parent = self.part if kind == LANDMARK else self.invisibleRootItem()
        if parent is None:
            return
        siblings = _under(parent)
        alike = [each for each in siblings if _sort(each.kind) == _sort(kind)]
        name = unused(f"{_sort(kind)} {len(alike) + 1}", [each.name for each in siblings])
        after = next((each for each in alike if each is self.entry), alike[-1] if alike else None)
        place = parent.indexOfChild(after) + 1 if after else len(siblings) * (kind == POINT)
        parent.insertChild(place, entry := Entry(name, kind, is_new=True))
        parent.setExpanded(True)
        self.setCurrentItem(entry)

    def remove(self) -> None:
        if entry := self.entry:
            (entry.parent() or self.invisibleRootItem()).removeChild(entry)

    def shift(self, step: int) -> None:
        if (entry := self.entry) is None:
            return
        parent = entry.parent() or self.invisibleRootItem()
        siblings, place = _under(parent), parent.indexOfChild(entry) + step
        if 0 <= place < len(siblings) and _sort(siblings[place].kind) == _sort(entry.kind):
            parent.removeChild(entry)
            parent.insertChild(place, entry)
            entry.setExpanded(True)
            self.setCurrentItem(entry)


def _sort(kind: str) -> str:
    return {POINT: "point", LANDMARK: "landmark"}.get(kind, "structure")


def _under(parent: QTreeWidgetItem) -> list[Entry]:
    children = map(parent.child, range(parent.childCount()))
    return [each for each in children if isinstance(each, Entry)]


def _renamed(entries: list[Entry]) -> dict[str, str]:
    return {e.first_name: e.name for e in entries if e.first_name not in ("", e.name)}
