"""What a user can choose about a search. Light enough to import before the window shows."""

from dataclasses import dataclass

from aias_app.errors import InputError

ALIGNMENTS = ("similarity", "rigid", "affine")
MIN_MARKS, MAX_MARKS = 8, 1024
MIN_DIMENSION, MAX_DIMENSION = 3, 24


@dataclass(frozen=True)
class Settings:
    method: str = "anatomical"
    marks: int = 128
    free_ends: bool = False  # the ends of open curves may slide inward
    alignment: str = "similarity"  # what the model treats as pose and not as shape
    dimension: int | None = None  # n in AIAS; None chooses it from the data
    guard: bool = True  # against collapse
    time_limit: float | None = None  # seconds of search
    use_landmarks: bool = True  # landmarks pin the warps
    keep_misfits: bool = False  # curves grossly unlike the rest still shape the model
    as_traced: bool = False  # every curve keeps its start and its direction
    parts: tuple[str, ...] = ()  # that are modelled; none means all
    each_alone: bool = False  # each structure is aligned by itself

    def __post_init__(self) -> None:
        object.__setattr__(self, "parts", tuple(self.parts))
        if not MIN_MARKS <= self.marks <= MAX_MARKS:
            raise InputError(f"marks must be from {MIN_MARKS} to {MAX_MARKS}, not {self.marks}")
        if self.alignment not in ALIGNMENTS:
            raise InputError(f"alignment must be {' or '.join(ALIGNMENTS)}, not {self.alignment}")
        if self.dimension is not None and not MIN_DIMENSION <= self.dimension <= MAX_DIMENSION:
            raise InputError(f"the dimension must be from {MIN_DIMENSION} to {MAX_DIMENSION}")
        if self.time_limit is not None and not self.time_limit > 0:
            raise InputError("the time limit must be above zero")
