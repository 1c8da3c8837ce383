"""The parts that algorithms are made of. A run builds those that are due and keeps the rest."""

from dataclasses import dataclass

from blogrec.core.models import Run

JOB = "recommend"
# In the order they are built: tuning reads the content neighbors, and ALS the tuning.
PARTS_OF = {
    "default": ("content", "tuning", "factors", "rp3", "trends"),
    "item-cf": ("item-cf",),
    "als": ("factors",),
    "trending": ("trends",),
}


@dataclass(frozen=True)
class Part:
    # The run that built it, under whose id its rows and files are stored.
    run: int
    built_at: float
    # A digest of its input and options, and how many events or posts that was.
    source: str
    amount: int


def parts_of(run: Run | None) -> dict[str, Part]:
    stored = run.details.get("parts", {}) if run else {}
    return {name: Part(**fields) for name, fields in stored.items()}
