"""The built-in landmark template."""

from aias_app.curves.protocols import FEMUR_LANDMARKS

PROXIMAL_FEMUR = FEMUR_LANDMARKS
