from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, description: str, **options: Any) -> Any:
    """A bar on standard error, shown only on a terminal and only once the work proves long."""
    return tqdm(items, description, disable=None, delay=0.5, leave=False, **options)
