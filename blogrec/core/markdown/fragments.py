"""HTML that we built and that goes around the cleaner, since writers may not type its like."""

import secrets


class Fragments:
    def __init__(self) -> None:
        # No text can hold a mark, because none can know it.
        self._mark = secrets.token_hex(8)
        self._held: list[str] = []

    def hold(self, markup: str) -> str:
        """What stands for the markup until `restore`."""
        self._held.append(markup)
        return f"{self._mark}{len(self._held) - 1};"

    def restore(self, clean_html: str) -> str:
        first, *rest = clean_html.split(self._mark)
        pieces = (piece.partition(";") for piece in rest)
        return first + "".join(self._held[int(number)] + after for number, _, after in pieces)
