"""The experiment that is running, and the parts that it needs."""

from typing import NamedTuple

from django.core.cache import cache

from blogrec.core.models import Run
from recommend.models import Experiment
from recommend.parts import PARTS_OF, parts_in_use

_KEY, _KEPT_SECONDS = "running-experiment", 60


class Running(NamedTuple):
    pk: int
    first: str
    second: str

    @property
    def parts(self) -> set[str]:
        names = ("default" if name == "blend" else name for name in (self.first, self.second))
        return {part for name in names for part in PARTS_OF[name]}

    def is_served_by(self, run: Run | None) -> bool:
        """A side without its parts, or with long outdated ones, would lose unfairly."""
        return run is not None and self.parts.issubset(parts_in_use(run))


def running() -> Running | None:
    """From the cache, as every "For you" asks."""
    if (row := cache.get(_KEY)) is None:
        cache.set(_KEY, row := tuple(_stored() or ()), _KEPT_SECONDS)
    return Running(*row) if row else None


def note_change() -> None:
    cache.delete(_KEY)


def parts_to_build(algorithm: str) -> list[str]:
    """Those of the algorithm and of both sides of the experiment, in the order they are built."""
    experiment = _stored()
    wanted = {*PARTS_OF[algorithm], *(experiment.parts if experiment else ())}
    every = dict.fromkeys(part for parts in PARTS_OF.values() for part in parts)
    return [part for part in every if part in wanted]


def _stored() -> Running | None:
    row = Experiment.objects.filter(is_running=True).values_list(*Running._fields).first()
    return Running(*row) if row else None
