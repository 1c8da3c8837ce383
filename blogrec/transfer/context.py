from dataclasses import dataclass, field

from blogrec.core.times import TimeReader
from blogrec.transfer.images import Images
from blogrec.transfer.mirroring import Mirror
from blogrec.transfer.report import Report


@dataclass(frozen=True)
class Context:
    """What the readers of one import share."""

    times: TimeReader
    images: Images
    report: Report
    # For posts that name none.
    author: str = ""
    mirror: Mirror | None = None
    # Old URLs of what is not a post, each with the path that it leads to.
    places: dict[str, str] = field(default_factory=dict)
