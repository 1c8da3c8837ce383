"""A made-up phone log. The shares are invented, and differ between its two years."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from analytics.phones.numbers import PREFIXES
from blogrec.core.progress import progress

# Model and OS, and their weights in 2021 and 2022.
_PHONES = {
    "iPhone,iOS": (16, 18),
    "HuaWei,HarmonyOS": (5, 11),
    "HuaWei,Android": (9, 2),
    "Honor,Android": (10, 16),
    "Xiaomi,Android": (15, 13),
    "OPPO,Android": (18, 15),
    "vivo,Android": (19, 17),
    "realme,Android": (3, 3),
    "OnePlus,Android": (2, 3),
    "Samsung,Android": (2, 1),
    "Meizu,Android": (1, 1),
}
_CARRIER_WEIGHTS = {"China Mobile": (59, 57), "China Unicom": (19, 19), "China Telecom": (22, 24)}
_FIRST_DAY, _DAYS_A_YEAR = date(2021, 1, 1), 365
_LINES_AT_ONCE = 20_000
_HEX = np.frombuffer(b"0123456789abcdef", np.uint8)


def generate_phone_log(path: Path, size: int, seed: int) -> int:
    """Write whole lines until there are `size` bytes, and count them."""
    written = lines = 0
    with (
        path.open("wb") as file,
        progress(None, "Writing", total=size, unit="B", unit_scale=True) as bar,
    ):
        blocks = _blocks(np.random.default_rng(seed))
        while written < size:
            block = next(blocks)
            block = block[: block.find(b"\n", size - written - 1) + 1 or None]
            written, lines = written + file.write(block), lines + block.count(b"\n")
            bar.update(len(block))
    return lines


def _blocks(random: np.random.Generator) -> Iterator[bytes]:
    # A masked 170 would belong to no carrier.
    prefixes = {name: [it for it in PREFIXES[name] if it < 1000] for name in _CARRIER_WEIGHTS}
    prefix_weights = {
        f",{prefix}******": tuple(weight / len(each) for weight in _CARRIER_WEIGHTS[carrier])
        for carrier, each in prefixes.items()
        for prefix in each
    }
    dates = _rows([f",{_FIRST_DAY + timedelta(n)}" for n in range(2 * _DAYS_A_YEAR)])
    starts, endings = _rows(list(prefix_weights)), _rows([f"{n:02}" for n in range(100)])
    phones = _rows([f",{phone}\n" for phone in _PHONES])
    while True:
        days = random.integers(len(dates), size=_LINES_AT_ONCE)
        years = days // _DAYS_A_YEAR
        fields = [
            _uuids(random),
            dates[days],
            starts[_drawn(random, np.array(list(prefix_weights.values())), years)],
            endings[random.integers(100, size=_LINES_AT_ONCE)],
            phones[_drawn(random, np.array(list(_PHONES.values())), years)],
        ]
        yield np.hstack(fields).tobytes().replace(b"\0", b"")


def _rows(texts: list[str]) -> np.ndarray:
    """Each text's bytes, padded with NULs."""
    return np.array(texts, "S").view(np.uint8).reshape(len(texts), -1)


def _drawn(random: np.random.Generator, weights: np.ndarray, years: np.ndarray) -> np.ndarray:
    chosen = np.empty(len(years), np.intp)
    for year, chances in enumerate((weights / weights.sum(0)).T):
        rows = years == year
        chosen[rows] = random.choice(len(chances), int(rows.sum()), p=chances)
    return chosen


def _uuids(random: np.random.Generator) -> np.ndarray:
    digits = np.frombuffer(random.bytes(36 * _LINES_AT_ONCE), np.uint8).reshape(-1, 36) & 15
    # Version 4, and the variant that goes with it.
    digits[:, 14], digits[:, 19] = 4, digits[:, 19] & 3 | 8
    text = _HEX.take(digits)
    text[:, [8, 13, 18, 23]] = ord("-")
    return text
