"""Fields to records. Digits 4 to 9 of a number go no further than this module."""

import re
import unicodedata
import zlib
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from hashlib import blake2b, shake_128

import numpy as np
import polars as pl
from django.utils.timezone import get_default_timezone

from analytics.logs.files import PROBLEMS_SHOWN, Problem
from analytics.phones.models import LONGEST_NAME
from analytics.phones.numbers import CARRIERS, PREFIXES, masked
from analytics.phones.records import Records
from analytics.phones.splitting import FIELDS, Layout
from blogrec.core.times import TimeReader

_ID_LENGTH, _LONGEST_ID = 36, 200
_NUMBER_LENGTH = 11
_SLOT_BITS = 16
_MASKS = np.frombuffer(b"*xX", np.uint8) - np.uint8(ord("0"))
_MONTH_FIRST = re.compile(r"\d\d?[/-](1[3-9]|[23]\d)[/-]")
_SYSTEMS = ("Android", "HarmonyOS", "iOS")
# Fingerprints are kept, so they can't use polars' hash, which changes between its releases.
_FACTORS = np.frombuffer(shake_128(b"phone log").digest(8 * 13), "<u8")


def _carrier_table() -> np.ndarray:
    """A position in CARRIERS for each three digits and the fourth, which is 10 if masked."""
    table = np.zeros((1000, 11), np.uint8)
    for carrier, prefixes in PREFIXES.items():
        for prefix in prefixes:
            table[divmod(prefix, 10) if prefix > 999 else prefix] = CARRIERS.index(carrier)
    return table.ravel()


_CARRIER_OF = _carrier_table()


@dataclass(frozen=True)
class Parsed:
    records: Records
    lines: int
    bad: int
    # The first few, numbered within the chunk. They quote no field, as any could hold a number.
    problems: list[Problem]


def parse(chunk: bytes, layout: Layout) -> Parsed:
    table = layout.split(chunk)
    id_words, has_id = _ids(table["id"])
    days, years = _dates(table["date"])
    numbers, has_number = _numbers(table["phone"])
    (models, model_names), (systems, os_names) = _names(table["model"]), _names(table["os"])
    model_keys, os_keys = _keys(model_names).take(models), _keys(os_names).take(systems)
    is_cut = np.zeros(len(table), bool)
    if len(table) and not chunk.endswith(b"\n"):
        is_cut[-1] = _is_cut_short(systems, os_names)
    faults = {
        "it has more than five fields.": table["extra"].is_not_null().to_numpy(),
        "it has fewer than five fields, or an empty one.": table.select(
            pl.any_horizontal(pl.col(FIELDS).is_null())
        )
        .to_series()
        .to_numpy(),
        f"the id is blank or has over {_LONGEST_ID} characters.": ~has_id,
        "the date is not a day like 2022-03-14.": days == 0,
        "the phone is not 11 digits, masked or not, like 139******42.": ~has_number,
        f"the model or OS is blank, not UTF-8, or has over {LONGEST_NAME} characters.": (
            (model_keys == 0) | (os_keys == 0)
        ),
        "the last line is cut short.": is_cut,
    }
    is_faulty = np.logical_or.reduce(list(faults.values()))
    bad = np.flatnonzero(is_faulty)
    bad = bad[_says_something(table[bad])] if len(bad) else bad
    problems = [
        (int(row) + 1, next(cause for cause, rows in faults.items() if rows[row]))
        for row in bad[:PROBLEMS_SHOWN]
    ]
    fingerprints = np.einsum("ij,j->i", id_words, _FACTORS[:9])
    digits = numbers["prefix"].astype(np.uint32) * 100 + numbers["ending"]
    for column, factor in zip((days, digits, model_keys, os_keys), _FACTORS[9:], strict=True):
        fingerprints += column * factor
    columns = numbers | {"year": years, "model": models, "os": systems, "fingerprint": fingerprints}
    names = {"os": os_names, "model": model_names, "carrier": list(CARRIERS)}
    return Parsed(Records(columns, names).where(~is_faulty), len(table), len(bad), problems)


def _says_something(rows: pl.DataFrame) -> np.ndarray:
    """Empty lines and headers are neither records nor faults."""
    fields = {n: pl.col(n).fill_null("").str.strip_chars() for n in rows.columns}
    is_empty = pl.all_horizontal(text == "" for text in fields.values())
    is_header = pl.all_horizontal(fields[name].str.to_lowercase() == name for name in FIELDS)
    return rows.select(~(is_empty | is_header)).to_series().to_numpy()


def _is_cut_short(systems: np.ndarray, names: list[str]) -> bool:
    """Whether the last OS is only the start of another, as `Harmo` is."""
    last = names[systems[-1]].casefold()
    others = {name.casefold() for name in (*_SYSTEMS, *(names[n] for n in np.unique(systems[:-1])))}
    return last not in others and any(re.match(rf"{re.escape(last)}\w", name) for name in others)


def _fixed_width(texts: pl.Series, kind: type[pl.DataType], items: int) -> np.ndarray:
    """A row for each text, all of which must be exactly as long as a row."""
    return texts.cast(pl.Binary).bin.reinterpret(dtype=pl.Array(kind, items)).to_numpy()


def _ids(ids: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each id as nine words, and whether it is usable."""
    is_usable = ids.is_not_null().to_numpy(writable=True)
    ids = ids.fill_null("?" * _ID_LENGTH)
    if len(odd := ids.str.len_bytes().ne_missing(_ID_LENGTH).arg_true()):
        texts = ids[odd].str.strip_chars()
        is_usable[odd.to_numpy()] = texts.str.len_chars().is_between(1, _LONGEST_ID).to_numpy()
        ids = ids.clone().scatter(odd, [_stand_in(text) for text in texts])
    # The bit that tells a letter's case.
    return _fixed_width(ids, pl.UInt32, 9) | 0x20202020, is_usable


def _stand_in(text: str) -> str:
    if len(text.encode()) == _ID_LENGTH:
        return text
    return blake2b(masked(text[:_LONGEST_ID]).encode(), digest_size=_ID_LENGTH // 2).hexdigest()


def _numbers(phones: pl.Series) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """What is kept of each number, and whether it is one."""
    phones = phones.fill_null("?" * _NUMBER_LENGTH)
    if not phones.str.len_bytes().eq_missing(_NUMBER_LENGTH).all():
        phones = _respelled(phones)
    digits = _fixed_width(phones, pl.UInt8, _NUMBER_LENGTH).T.copy() - np.uint8(ord("0"))
    is_digit = digits < 10
    is_hidden = np.logical_or.reduce([digits[3:9] == mark for mark in _MASKS])
    is_valid = is_digit[[0, 1, 2, 9, 10]].all(0) & (is_digit[3:9] | is_hidden).all(0)
    prefix = (digits[0].astype(np.uint16) * 100 + digits[1] * 10 + digits[2]) * is_valid
    carrier = _CARRIER_OF.take(prefix * 11 + np.minimum(digits[3], 10))
    return {"prefix": prefix, "ending": digits[9] * 10 + digits[10], "carrier": carrier}, is_valid


def _respelled(phones: pl.Series) -> pl.Series:
    """Numbers like +86 139-1234-5642 as their 11 characters; for the rest, 11 that are none."""
    odd = phones.str.len_bytes().ne_missing(_NUMBER_LENGTH).arg_true()
    bare = phones[odd].str.normalize("NFKC").str.replace_all(r"\.0$|[\s()+.'-]", "")
    found = bare.str.extract(r"^(?:(?:00)?86)?([0-9*xX]{11})$").fill_null("?" * _NUMBER_LENGTH)
    return phones.clone().scatter(odd, found)


def _distinct(column: pl.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's position in a list of the column's distinct texts."""
    column = column.fill_null("") if column.has_nulls() else column
    # A small table by the hash's first bits is several times quicker than `unique` or categories.
    hashes = column.hash().to_numpy()
    slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
    holders = np.full(2**_SLOT_BITS, -1, np.int32)
    holders[slots] = np.arange(len(slots), dtype=np.int32)
    used = np.flatnonzero(holders >= 0)
    rows = holders[used]
    holders[used] = np.arange(len(used))
    positions = holders.take(slots)
    # Those whose slot another text holds.
    others = np.flatnonzero(hashes[rows].take(positions) != hashes)
    _, firsts, places = np.unique(hashes[others], return_index=True, return_inverse=True)
    positions[others] = len(rows) + places
    return positions, column.gather(np.concatenate([rows, others[firsts]])).to_list()


def _names(column: pl.Series) -> tuple[np.ndarray, list[str]]:
    positions, texts = _distinct(column)
    return positions, [_name(text[: 10 * LONGEST_NAME]) for text in texts]


@lru_cache(maxsize=50_000)
def _name(text: str) -> str:
    """Empty if the text is no name."""
    name = masked(" ".join(unicodedata.normalize("NFKC", text).split()))
    return name if len(name) <= LONGEST_NAME and name.isprintable() and "\ufffd" not in name else ""


def _keys(names: list[str]) -> np.ndarray:
    """0 for the empty name."""
    return np.array([zlib.crc32(name.casefold().encode()) for name in names], np.uint32)


def _dates(column: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each row's day number, which is 0 if it has no date, and its year."""
    positions, texts = _distinct(column)
    # The date counts as written, whatever time and zone follow it.
    spellings = pl.Series(texts, dtype=pl.String).str.replace(r"[ T]+\d\d?:\d\d.*", "")
    places, texts = _distinct(spellings.str.strip_chars().str.head(100))
    found = [_date(text, None) for text in texts]
    if None in found:
        # Where 01/02/2022 stays open, either reading gives the same year.
        order = "mdy" if any(map(_MONTH_FIRST.match, texts)) else "dmy"
        found = [day or _date(text, order) for day, text in zip(found, texts, strict=True)]
    days = np.array([day.toordinal() if day else 0 for day in found], np.uint32)[places]
    years = np.array([day.year if day else 0 for day in found], np.uint16)[places]
    return days.take(positions), years.take(positions)


@lru_cache(maxsize=50_000)
def _date(text: str, order: str | None) -> date | None:
    try:
        return TimeReader(order).read(text).astimezone(get_default_timezone()).date()
    except ValueError:
        return None
