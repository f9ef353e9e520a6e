"""The built-in landmark template."""

VASTUS_RIDGE = "vastus ridge"
GREATER_TROCHANTER = "greater trochanter"
UPPER_NECK = "upper neck"
UPPER_JUNCTION = "upper head-neck junction"
LOWER_JUNCTION = "lower head-neck junction"
LOWER_NECK = "lower neck"
LESSER_TROCHANTER = "lesser trochanter"
SHAFT_START = "shaft start"

# Each name and where it goes, in order along the outline from the lateral side of the shaft.
PROXIMAL_FEMUR = {
    VASTUS_RIDGE: "The outermost point of the greater trochanter, at its lower end",
    GREATER_TROCHANTER: "The tip of the greater trochanter",
    UPPER_NECK: "The upper outline of the neck, where the neck is narrowest",
    UPPER_JUNCTION: "Where the upper outline leaves the circle of the head",
    LOWER_JUNCTION: "Where the lower outline leaves the circle of the head",
    LOWER_NECK: "The lower outline of the neck, where the neck is narrowest",
    LESSER_TROCHANTER: "The tip of the lesser trochanter",
    SHAFT_START: "The medial outline, just below the lesser trochanter",
}
