"""The constants that a correspondence depends on.

A frozen model keeps its own, so that changing a default here moves no saved model's scores.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Lengths are fractions of a curve's length."""

    bend_scales: tuple[float, float] = (0.0052, 0.018)  # smoothing of the fine and broad curvature
    sharp_corner: float = 4.6  # curvature, times the root of the scale, at which it saturates
    # Weights of the features, relative to the broad curvature.
    fine_weight: float = 1.3
    position_weight: float = 56.0
    heading_weight: float = 0.29
    levels: tuple[float, float, float] = (0.46, 0.3, 1.3)  # of those three, relative to a stage's
    smoothing: float = 4.6e-4  # of the deformation that positions are excused; 0 excuses none
    centres: int = 32  # of that spline

    # Slopes outside the first pair meet a steep penalty; none in a result lies outside the second.
    easy_slopes: tuple[float, float] = (0.2, 1.85)
    allowed_slopes: tuple[float, float] = (0.02, 3.8)
    slope_wall: float = 3.0  # that penalty, relative to the objective's own curvature
    end_wall: float = 30.0  # the penalty on leaving the curve, relative to that on slopes
    pin_reach: float = 0.03  # how far along the curve a pin holds a warp back
    on_the_curve: float = 0.02  # the farthest from its curve that a landmark pins it

    damping: float = 1e-3  # of the preconditioner
    longest_move: float = 0.05  # in one round
    memory: int = 5  # steps that the quasi-Newton descent remembers

    other_side: float = 1.1  # a mirror image must fit this many times better
    chosen_direction: float = 2.0  # and the reverse of a direction that a person chose
    convention_weight: float = 0.2  # the most that a set's conventions count for
    close_call: float = 1.5  # candidates within this ratio of the best go to a trial
    trial_weight: float = 0.8  # the trial's part in the verdict; the distance has the rest
    doubt: float = 1.15  # a rival still within this ratio is reported
    overruled: float = 1.7  # and so is one that lost to the conventions, though so much nearer
    resemblance: float = 2.0  # a prototype weighs as its squared distance to minus this power


DEFAULT_TUNING = Tuning()
