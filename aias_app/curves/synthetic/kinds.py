"""The table of synthetic shapes."""

from collections.abc import Callable

from aias_app.curves.curve import Curve
from aias_app.curves.synthetic.femur import femurs
from aias_app.curves.synthetic.fish import fish
from aias_app.curves.synthetic.hand import hands
from aias_app.curves.synthetic.leaf import leaves
from aias_app.curves.synthetic.letter import letters_g

# Each takes a count and a seed. `Curve.landmarks` holds the true landmarks.
KINDS: dict[str, Callable[[int, int], list[Curve]]] = {
    "femurs": femurs,
    "hands": hands,
    "letter_g": letters_g,
    "leaves": leaves,
    "fish": fish,
}

# The sample sets, in the sizes of the AIAS paper's.
SAMPLE_COUNTS = {"femurs": 32, "hands": 23, "letter_g": 17}
SAMPLE_SEED = 2003
