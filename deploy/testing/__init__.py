"""Real servers for tests. See `python -m deploy.testing --help`."""

from .mysql import MySQL
from .redis import Redis

__all__ = ["MySQL", "Redis"]
