"""Splitting a Markdown file into its fields and its body."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

import yaml
from django.utils.translation import gettext as _

from blogrec.core.files import BadInput
from blogrec.transfer.markdown import plain_yaml

_FIELD = re.compile(r"""(?:\s*#.*\n)*\s*["']?[A-Za-z_][\w -]*["']?:(\s|$)""")
_KNOWN_FIELD = re.compile(r"^(title|date|layout|tags|categories|author|draft):\s", re.M)
_CLOSING = {
    "---": re.compile(r"\n(---+|\.\.\.)[ \t]*(\n|\Z)"),
    "+++": re.compile(r"\n\+\+\+ *(\n|\Z)"),
}


class Fields:
    """Values by name, whatever its case. The first of several names that has a value counts."""

    def __init__(self, values: dict[Any, Any], source: str = "") -> None:
        self._values = {str(name).lower(): value for name, value in values.items()}
        # With the names as they were spelled.
        self.raw, self._source = values, source

    def __bool__(self) -> bool:
        return bool(self._values)

    def section(self, name: str) -> "Fields":
        value = self._values.get(name)
        return Fields(value if isinstance(value, dict) else {}, self._source)

    def over(self, defaults: "Fields") -> "Fields":
        if not defaults._values:
            return self
        return Fields(
            defaults.without(*self._values).raw | self.raw, self._source or defaults._source
        )

    def merged(self, later: "Fields") -> "Fields":
        """Like `later.over(self)`, but also within the sections that both have."""
        both = [name for name in later._values if self.section(name) and later.section(name)]
        inner = {name: self.section(name).merged(later.section(name)).raw for name in both}
        return Fields(inner).over(later).over(self)

    def without(self, *names: str) -> "Fields":
        kept = {name: value for name, value in self.raw.items() if str(name).lower() not in names}
        return Fields(kept, self._source)

    def sections(self, name: str) -> list["Fields"]:
        """Of a list of them, or the only one."""
        value = self._values.get(name)
        values = value if isinstance(value, list) else [value]
        return [Fields(one, self._source) for one in values if isinstance(one, dict)]

    def names(self) -> list[str]:
        return list(self._values)

    def value(self, name: str) -> Any:
        return self._values.get(name)

    def is_on(self, *names: str) -> bool:
        """Unlike `flag`, takes any other value for no."""
        return any(self.text(name).lower() in ("true", "yes", "on") for name in names)

    def is_list(self, name: str) -> bool:
        return isinstance(self._values.get(name), list)

    def texts(self, *names: str) -> list[str]:
        """The values of all the names, with lists opened."""
        present = [self._values[name] for name in names if name in self._values]
        return [text for value in present for text in _texts(value) if text] if present else []

    def text(self, *names: str) -> str:
        for name in names:
            if name in self._values and (texts := self.texts(name)):
                return texts[0]
        return ""

    def flag(self, name: str) -> bool:
        if not (word := self.text(name).lower()):
            return False
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self.refusal(name, _("%r is neither true nor false.") % word[:80])
        return word in ("true", "yes", "on", "1")

    def refusal(self, name: str, cause: str) -> BadInput:
        found = re.search(rf"""^[ \t"']*{name}["' ]*[:=]""", self._source, re.I | re.M)
        line = self._source.count("\n", 0, found.start()) + 1 if found else None
        return BadInput(f"{name}: {cause}", line=line)


def _texts(value: Any, depth: int = 0) -> list[str]:
    if isinstance(value, list):
        # Hexo nests categories one list deep.
        entries = value[: 1000 if depth == 0 else 20 if depth == 1 else 0]
        return [text for entry in entries for text in _texts(entry, depth + 1)]
    if isinstance(value, dict):
        inner = (value.get(name) for name in ("name", "image", "path", "src", "url", "feature"))
        return [text.strip() for text in inner if isinstance(text, str)][:1]
    return [] if value is None else [str(value).strip()]


def split(text: str) -> tuple[Fields, str]:
    """A file with no front matter is all body, whatever rules (`---`) it holds."""
    start = len(text) - len(text.lstrip())
    opening_end = text.find("\n", start)
    opening = text[start:opening_end].rstrip()
    if opening in _CLOSING:
        closing = _CLOSING[opening].search(text, opening_end)
        inside = text[opening_end : closing.start() if closing else None]
        has_fields = _FIELD.match(inside) or (closing and _KNOWN_FIELD.search(inside))
        if opening == "---" and inside.strip() and not has_fields:
            return Fields({}), text
        if not closing:
            raise BadInput(_("the front matter is never closed by %s.") % opening, line=1)
        # The empty lines keep the parser's line numbers those of the file.
        source = "\n" * text.count("\n", 0, start) + inside + "\n"
        return parse(source, "yaml" if opening == "---" else "toml"), text[closing.end() :]
    if _KNOWN_FIELD.match(text) and (closing := _CLOSING["---"].search(text)):
        # Hexo lets the opening line be left out.
        return parse(text[: closing.start()], "yaml"), text[closing.end() :]
    if re.match(r'\{\s*"\w+"\s*:', text) and (closing := re.search(r"^\}[ \t]*$", text, re.M)):
        return parse(text[: closing.end()], "json"), text[closing.end() :]
    if text.startswith(('"', "{")) and (closing := re.search(r"^;;;+ *$", text, re.M)):
        # Hexo's JSON, which has no braces.
        return parse("{" + text[: closing.start()].strip().strip("{}") + "}", "json"), text[
            closing.end() :
        ]
    if text.startswith(";;;\n") and "\n;;;" in text:
        return split(text[4:])
    return Fields({}), text


def parse(source: str, language: str) -> Fields:
    loaders: dict[str, Callable[[str], Any]] = {"toml": tomllib.loads, "json": json.loads}
    try:
        values = loaders.get(language, plain_yaml.load)(source) or {}
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        cause = _("this is not valid YAML (%s).") % error.problem
        raise BadInput(cause, line=mark.line + 1 if mark else None) from None
    except RecursionError:
        raise BadInput(
            _("the fields are nested more than %d deep.") % plain_yaml.MAX_DEPTH
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        line = re.search(r"line (\d+)", str(error))
        cause = _("this is not valid %(language)s (%(problem)s).")
        cause %= {"language": language.upper(), "problem": " ".join(str(error).split())}
        raise BadInput(cause, line=int(line[1]) if line else None) from None
    if not isinstance(values, dict):
        raise BadInput(_("expected fields such as `title: Hello`."), line=1)
    return Fields(values, source)
