"""Jekyll's Liquid: variables, conditions and loops. Its own tags are left for `shortcodes`."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

from liquid import Environment
from liquid.exceptions import LiquidError

from blogrec.blog.models import BODY_LENGTH
from blogrec.core.files import BadInput
from blogrec.transfer.markdown import plain_yaml
from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.site import SourceSite
from blogrec.transfer.report import Remark, Report

# Stand-ins for `{`: in text that is to be shown as typed, and in tags that Liquid doesn't know.
TYPED, _KEPT = "\ufdd0", "\ufdd1"
_RAW = re.compile(r"\{%-?\s*raw\s*-?%\}((?:(?!\{%-?\s*raw\b).)*?)\{%-?\s*endraw\s*-?%\}", re.S)
_OWN_TAGS = (
    "assign|capture|case|when|comment|cycle|decrement|increment|for|break|continue|if|elsif|else"
    "|unless|tablerow"
)
_OTHER_TAG = re.compile(rf"\{{(?=%-?\s*+(?!-|(?:end)?(?:{_OWN_TAGS})\b))")
# The blog has moved, so its links to itself lose their start.
_SITE_URL = re.compile(r"\{\{-?\s*site\.(?:base)?url\s*-?\}\}(?=/|\{[{%])")
_GATHERED = re.compile(r"\{[{%][^{}]*?\b(site\.(?:posts|pages|tags|categories|github|time))\b")


class _Limited(Environment):
    loop_iteration_limit = 100_000
    local_namespace_limit = 10 * BODY_LENGTH
    output_stream_limit = 4 * BODY_LENGTH


class Liquid:
    def __init__(self, site: SourceSite, report: Report) -> None:
        self._site, self._report = site, report
        # Like Jekyll, it passes over a filter that it doesn't know.
        self._environment = environment = _Limited(strict_filters=False)
        for name, form in (("date_to_string", "%d %b %Y"), ("date_to_long_string", "%d %B %Y")):
            environment.add_filter(name, self._date_filter(form))
        environment.add_filter("xml_escape", environment.filters["escape"])

    def render(self, text: str, fields: Fields, **page: Any) -> str | None:
        """None if what Jekyll showed can't be told."""
        if "{{" not in text and "{%" not in text:
            return text
        if fields.text("render_with_liquid").lower() == "false":
            return text.replace("{", TYPED)
        text = _RAW.sub(lambda raw: raw[1].replace("{", TYPED), text)
        text = _OTHER_TAG.sub(_KEPT, _SITE_URL.sub("", text))
        for name in set(_GATHERED.findall(text)):
            self._report.remark(Remark.LIQUID, name)
        try:
            template = self._environment.from_string(text)
            text = template.render(site=self._variables, page=_typed(fields.raw) | page)
        except (LiquidError, RecursionError, ValueError, ArithmeticError):
            return None
        return text.replace(_KEPT, "{").replace("\0", "")

    def _date_filter(self, form: str) -> Any:
        date = self._environment.filters["date"]
        return lambda value, *_: date(value, form, environment=self._environment)

    @cached_property
    def _variables(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        folder = f"{self._site.root}_data/"
        for name in self._site.folder.names():
            if name.startswith(folder) and name.endswith((".yml", ".yaml", ".json")):
                *folders, stem = posixpath.splitext(name.removeprefix(folder))[0].split("/")
                with suppress(BadInput, AttributeError, TypeError, *plain_yaml.ERRORS):
                    place = data
                    for part in folders:
                        place = place.setdefault(part, {})
                    place[stem] = plain_yaml.load(self._site.read(name))
        return _typed(self._site.config.raw | {"data": data})


def _typed(value: Any, done: dict[int, Any] | None = None) -> Any:
    """Conditions need YAML's flags and numbers, which were left as text."""
    done = {} if done is None else done
    if isinstance(value, str):
        is_number = re.fullmatch(r"0|-?[1-9]\d{0,15}", value)
        return int(value) if is_number else {"true": True, "false": False}.get(value, value)
    # YAML's aliases share a value, which would multiply if it were copied each time.
    if isinstance(value, dict) and id(value) not in done:
        done[id(value)] = {name: _typed(one, done) for name, one in value.items()}
    elif isinstance(value, list) and id(value) not in done:
        done[id(value)] = [_typed(one, done) for one in value]
    return done.get(id(value), value)
