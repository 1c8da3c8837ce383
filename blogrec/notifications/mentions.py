"""Who is @mentioned in rendered text."""

import html
import re
from collections.abc import Iterator

from django.db.models.functions import Lower

from blogrec.accounts.models import USERNAME_LENGTH, User
from blogrec.core.markdown.detection import HAN

MAX_MENTIONS = 50
_TAG = re.compile(r"""<(/?)([\w-]+)((?:[^>"]|"[^"]*")*+)>""")
_NOT_PROSE = {"code", "pre", "kbd", "samp", "tt", "math", "a"}
# Not the middle of an address. Chinese leaves no space before a name.
_MENTION = re.compile(rf"(?<![A-Za-z0-9_.+/@-])@([\w.@+-]{{1,{USERNAME_LENGTH}}}+)(?!/\w)")


def mentioned_in(clean_html: str) -> set[int]:
    """The accounts' ids. A name may be in any case."""
    if "@" not in clean_html:
        return set()
    typed = dict.fromkeys(name for text in _prose(clean_html) for name in _MENTION.findall(text))
    readings = [_readings(User.normalize_username(name)) for name in list(typed)[:MAX_MENTIONS]]
    # SQLite lowers only ASCII, so each name is also looked for as it was typed.
    names = {form for each in readings for name in each for form in (name, name.lower())}
    users = User.objects.filter(is_active=True).alias(lowered=Lower("username"))
    exact = dict(users.filter(lowered__in=names).values_list("username", "pk"))
    known = {name.lower(): pk for name, pk in exact.items()} | exact
    found = ([known.get(name) or known.get(name.lower()) for name in each] for each in readings)
    return {pk for ids in found if (pk := next(filter(None, ids), None))}


def _prose(clean_html: str) -> Iterator[str]:
    """The text outside code, formulas and links, except links to a profile here."""
    start, skipped = 0, list[str]()
    for tag in _TAG.finditer(clean_html):
        if not skipped:
            yield html.unescape(clean_html[start : tag.start()])
        start, (closes, name, attributes) = tag.end(), tag.groups()
        if closes and skipped[-1:] == [name]:
            skipped.pop()
        elif not closes and name in _NOT_PROSE and 'href="/@' not in attributes:
            skipped.append(name)
    yield html.unescape(clean_html[start:])


def _readings(typed: str) -> list[str]:
    """Longest first: a name may run into a full stop, or into words of the other script."""
    is_han = [bool(HAN.match(char)) for char in typed]
    ends = [end for end in range(1, len(typed)) if is_han[end] != is_han[end - 1]][:3]
    cuts = [typed[:end] for end in [len(typed), *reversed(ends)]]
    return [name for cut in cuts for name in (cut, cut.rstrip(".@+-"))]
