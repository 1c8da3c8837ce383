from dataclasses import dataclass

from blogrec.core.times import TimeReader
from blogrec.transfer.images import Images
from blogrec.transfer.report import Report


@dataclass(frozen=True)
class Context:
    """What the readers of one import share."""

    times: TimeReader
    images: Images
    report: Report
    # For posts that name none.
    author: str = ""
