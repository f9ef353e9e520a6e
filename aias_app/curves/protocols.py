"""The built-in protocols."""

from aias_app.curves.construction import Construction
from aias_app.curves.protocol import FreePoint, Protocol, Structure

FEMUR, SOURCIL, TEARDROP = "femur", "sourcil", "teardrop"

VASTUS_RIDGE = "vastus ridge"
GREATER_TROCHANTER = "greater trochanter"
UPPER_NECK = "upper neck"
UPPER_JUNCTION = "upper head-neck junction"
LOWER_JUNCTION = "lower head-neck junction"
LOWER_NECK = "lower neck"
LESSER_TROCHANTER = "lesser trochanter"
SHAFT_START = "shaft start"
HEAD_CENTRE = "head centre"

# Each name and where it goes, in order along the outline from the lateral side of the shaft.
FEMUR_LANDMARKS = {
    VASTUS_RIDGE: "The outermost point of the greater trochanter, at its lower end",
    GREATER_TROCHANTER: "The tip of the greater trochanter",
    UPPER_NECK: "The upper outline of the neck, where the neck is narrowest",
    UPPER_JUNCTION: "Where the upper outline leaves the circle of the head",
    LOWER_JUNCTION: "Where the lower outline leaves the circle of the head",
    LOWER_NECK: "The lower outline of the neck, where the neck is narrowest",
    LESSER_TROCHANTER: "The tip of the lesser trochanter",
    SHAFT_START: "The medial outline, just below the lesser trochanter",
}


def _step(name: str, kind: str, *inputs: str, number: float = 1.0, means: str = "") -> Construction:
    """A step that `means` nothing by itself is no column of the table."""
    return Construction(name, kind, inputs, number, means, listed=bool(means))


# fmt: off
_OF_THE_FEMUR = (
    _step("head", "femoral head", FEMUR),
    _step("neck", "femoral neck", FEMUR),
    _step("shaft axis", "femoral shaft", FEMUR),
    _step("alpha point", "head-neck junction", FEMUR),
    _step(HEAD_CENTRE, "centre", "head"),
    _step("neck centre", "centre", "neck"),
    _step("neck axis", "line", "neck centre", HEAD_CENTRE),
    _step("head_diameter", "diameter", "head",
          means="Of the circle that fits the femoral head, without any cam"),
    _step("neck_width", "length", "neck",
          means="The shortest distance between the upper and lower outlines of the neck"),
    _step("neck_shaft_angle", "angle between", "shaft axis", "neck axis",
          means="Between the axes of the neck and the shaft"),
    _step("alpha_angle", "angle at", "neck centre", HEAD_CENTRE, "alpha point",
          means="At the head's centre, from the neck's axis to where the upper outline leaves the "
                "head's circle"),
    _step("femoral_offset", "distance", HEAD_CENTRE, "shaft axis",
          means="From the head's centre to the shaft's axis"),
)

_OF_THE_HIP = (
    _step("horizontal", "pelvic horizontal", TEARDROP, FEMUR),
    _step("sourcil centre", "centre", SOURCIL),
    _step("vertical", "perpendicular", "horizontal", "sourcil centre"),
    _step("lateral sourcil", "forward end", SOURCIL, "horizontal"),
    _step("medial sourcil", "backward end", SOURCIL, "horizontal"),
    _step("centre to edge", "line", HEAD_CENTRE, "lateral sourcil"),
    _step("centre_edge_angle", "signed angle", "vertical", "centre to edge", "horizontal",
          means="At the head's centre, from the pelvis's vertical to the sourcil's lateral end; "
                "negative if that lies medial"),
    _step("roof", "line", "medial sourcil", "lateral sourcil"),
    _step("acetabular_index", "signed angle", "horizontal", "roof", "vertical",
          means="From the sourcil's medial to its lateral end, against the pelvis's horizontal; "
                "positive if the lateral end is higher"),
    _step("opening", "line", TEARDROP, "lateral sourcil"),
    _step("sharp_angle", "signed angle", "horizontal", "opening", "vertical",
          means="From the teardrop to the sourcil's lateral end, against the pelvis's horizontal"),
    _step("lateral head", "farthest along", "head", "horizontal"),
    _step("uncovered", "distance along", "lateral sourcil", "lateral head", "horizontal"),
    _step("extrusion_index", "percentage", "uncovered", "head_diameter",
          means="The head's width lateral to the sourcil's lateral end, in % of its whole width"),
    _step("socket depth", "distance", "medial sourcil", "opening"),
    _step("socket width", "length", "opening"),
    _step("depth_width_ratio", "ratio", "socket depth", "socket width", number=1000,
          means="1000 × the distance of the sourcil's medial end from the line from the teardrop "
                "to its lateral end, over that line's length"),
    _step("head outline", "femoral head's outline", FEMUR),
    _step("joint space", "narrowest gap", SOURCIL, "head outline"),
    _step("min_joint_space", "length", "joint space",
          means="The shortest distance from the sourcil to the head's outline"),
    _step("down the neck", "line", HEAD_CENTRE, "neck centre"),
    _step("half a radius", "point along", "down the neck", "head_diameter", number=0.25),
    _step("upper side", "upper neck", FEMUR),
    _step("upwards", "perpendicular", "down the neck", "upper side"),
    _step("across the head", "parallel", "upwards", "half a radius"),
    _step("triangular point", "crossing", "across the head", FEMUR),
    _step("triangular radius", "distance", HEAD_CENTRE, "triangular point"),
    _step("triangular_index", "ratio", "triangular radius", "head_diameter", number=2,
          means="From the head's centre to where the upper outline crosses the perpendicular to "
                "the neck's axis half a radius down it, over the radius"),
    _step("pelvic_obliquity", "obliquity", TEARDROP, FEMUR,
          means="The line through both teardrops against the image's horizontal; positive if it "
                "rises to the image's right"),
)

_OF_THE_CHEST = (
    _step("lungs", "both", "right_lung", "left_lung"),
    _step("heart_width", "width", "heart", means="The heart's greatest extent across the image"),
    _step("thorax_width", "width", "lungs", means="The extent of both lungs across the image"),
    _step("cardiothoracic_ratio", "ratio", "heart_width", "thorax_width",
          means="The heart's width over that of both lungs"),
)

_OF_THE_LEG = (
    _step(HEAD_CENTRE, "hip centre", FEMUR),
    _step("condyles", "lowest part", FEMUR, number=8),
    _step("knee centre", "centre", "condyles"),
    _step("plateau", "highest part", "tibia", number=8),
    _step("plateau centre", "centre", "plateau"),
    _step("plafond", "lowest part", "tibia", number=12),
    _step("ankle centre", "centre", "plafond"),
    _step("femoral axis", "line", HEAD_CENTRE, "knee centre"),
    _step("tibial axis", "line", "plateau centre", "ankle centre"),
    _step("femur's axis", "long axis", FEMUR),
    _step("medial", "perpendicular", "femur's axis", HEAD_CENTRE),
    _step("hip_knee_ankle_angle", "signed angle", "femoral axis", "tibial axis", "medial",
          means="From the femur's mechanical axis to the tibia's; 0 in a straight leg, and "
                "positive if the ankle lies medial (varus)"),
)
# fmt: on

_FEMUR_GUIDE = (
    "Trace from the outer side of the shaft, well below the lesser trochanter, over the greater "
    "trochanter and the head, and down the inner side to the same level."
)

PROXIMAL_FEMUR = Protocol(
    "Proximal femur",
    (Structure(FEMUR, False, tuple(FEMUR_LANDMARKS), _FEMUR_GUIDE),),
    measurements=_OF_THE_FEMUR,
)
WHOLE_HIP = Protocol(
    "Whole hip",
    (
        Structure(FEMUR, False, guide=_FEMUR_GUIDE),
        Structure(
            SOURCIL,
            False,
            guide="Trace the lower edge of the dense band in the socket's roof, from its medial "
            "end to its lateral end.",
        ),
    ),
    (FreePoint(TEARDROP, "Click the lowest point of the teardrop, medial to the head."),),
    paired=True,
    measurements=_OF_THE_FEMUR + _OF_THE_HIP,
)
CHEST = Protocol(
    "Chest",
    (
        Structure("right_lung", True, guide="Trace round the lung on the image's left."),
        Structure("left_lung", True, guide="Trace round the lung on the image's right."),
        Structure("heart", True, guide="Trace round the heart's shadow."),
    ),
    measurements=_OF_THE_CHEST,
)
WHOLE_LEG = Protocol(
    "Whole leg",
    (
        Structure(FEMUR, True, guide="Trace round the whole femur, with its head and condyles."),
        Structure("tibia", True, guide="Trace round the whole tibia, without the fibula."),
    ),
    measurements=_OF_THE_LEG,
)

BUILT_IN = (PROXIMAL_FEMUR, WHOLE_HIP, WHOLE_LEG, CHEST)
