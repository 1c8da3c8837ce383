import re
from collections.abc import Iterable
from functools import cached_property


class Rules:
    """Names and the patterns that earn them. The first that matches wins."""

    def __init__(self, patterns: dict[str, str]) -> None:
        self._patterns = patterns

    @cached_property
    def _compiled(self) -> list[tuple[str, re.Pattern[str]]]:
        return [(name, re.compile(pattern)) for name, pattern in self._patterns.items()]

    def found_in(self, text: str) -> str:
        return next((name for name, pattern in self._compiled if pattern.search(text)), "")

    @cached_property
    def _combined(self) -> re.Pattern[str]:
        return re.compile("|".join(f"({pattern})" for pattern in self._patterns.values()))

    def starting_any(self, texts: Iterable[str]) -> str:
        """For patterns with no groups of their own."""
        ranks = [match.lastindex or 0 for match in map(self._combined.match, texts) if match]
        return list(self._patterns)[min(ranks) - 1] if ranks else ""
