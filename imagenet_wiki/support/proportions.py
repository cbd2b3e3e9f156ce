"""The confidence interval of a proportion that was measured on a sample."""

import math

_Z_95 = 1.96  # 95% of a normal distribution lies within this many standard deviations of its mean


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """Return the low and high ends of the 95% Wilson score interval of a proportion.

    `share` is the proportion seen, from 0 to 1, and `count` is the size of the sample. Unlike the
    normal approximation, this interval holds for small samples and for proportions near 1.
    """
    z_squared_per_case = _Z_95**2 / count
    denominator = 1 + z_squared_per_case
    centre = (share + z_squared_per_case / 2) / denominator
    spread = share * (1 - share) + z_squared_per_case / 4
    half_width = math.sqrt(z_squared_per_case * spread) / denominator
    return max(0.0, centre - half_width), min(1.0, centre + half_width)
