from collections.abc import Sequence

_STEPS = 1000


def rounded_shares(counts: Sequence[int]) -> list[float]:
    """To a tenth of a percent, and adding up to 1: the largest remainders are rounded up."""
    if not (total := sum(counts)):
        return [0.0] * len(counts)
    steps = [count * _STEPS // total for count in counts]
    by_remainder = sorted(range(len(counts)), key=lambda place: -(counts[place] * _STEPS % total))
    for place in by_remainder[: _STEPS - sum(steps)]:
        steps[place] += 1
    return [each / _STEPS for each in steps]
