"""Splitting a Markdown file into its fields and its body."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

import yaml
from django.utils.translation import gettext as _

from blogrec.core.files import BadInput

MAX_DEPTH = 50
_FIELD = re.compile(r"""(?:\s*#.*\n)*\s*["']?[A-Za-z_][\w -]*["']?:(\s|$)""")
_KNOWN_FIELD = re.compile(r"(title|date|layout|tags|categories|author):\s")
_CLOSING = {
    "---": re.compile(r"\n(---+|\.\.\.)[ \t]*(\n|\Z)"),
    "+++": re.compile(r"\n\+\+\+ *(\n|\Z)"),
}


class _TextLoader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Leaves values as written: the tag `no` is no boolean, and the title `1.10` no number."""

    yaml_implicit_resolvers = {
        first: [rule for rule in rules if rule[0].endswith(":null")]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    yaml_constructors = yaml.SafeLoader.yaml_constructors | {
        None: lambda loader, node: node.value if isinstance(node, yaml.ScalarNode) else None
    }

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Merged mappings are left out, since a few lines of them can fill the memory."""


class Fields:
    """Values by name, whatever its case. The first of several names that has a value counts."""

    def __init__(self, values: dict[Any, Any], source: str = "") -> None:
        self._values = {str(name).lower(): value for name, value in values.items()}
        self._source = source

    def __bool__(self) -> bool:
        return bool(self._values)

    def section(self, name: str) -> "Fields":
        value = self._values.get(name)
        return Fields(value if isinstance(value, dict) else {}, self._source)

    def over(self, defaults: "Fields") -> "Fields":
        return Fields(defaults._values | self._values, self._source or defaults._source)

    def is_list(self, name: str) -> bool:
        return isinstance(self._values.get(name), list)

    def texts(self, *names: str) -> list[str]:
        """The values of all the names, with lists opened."""
        return [text for name in names for text in _texts(self._values.get(name)) if text]

    def text(self, *names: str) -> str:
        return next(iter(self.texts(*names)), "")

    def flag(self, name: str) -> bool | None:
        word = self.text(name).lower()
        if word not in ("", "true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self.refusal(name, _("%r is neither true nor false.") % word[:80])
        return word in ("true", "yes", "on", "1") if word else None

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
        if opening == "---" and inside.strip() and not _FIELD.match(inside):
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
    return Fields({}), text


def parse(source: str, language: str) -> Fields:
    loaders: dict[str, Callable[[str], Any]] = {"toml": tomllib.loads, "json": json.loads}
    try:
        values = loaders.get(language, _load_yaml)(source) or {}
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        cause = _("this is not valid YAML (%s).") % error.problem
        raise BadInput(cause, line=mark.line + 1 if mark else None) from None
    except RecursionError:
        raise BadInput(_("the fields are nested more than %d deep.") % MAX_DEPTH) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # PyYAML raises the last three for a value that does not fit its explicit tag.
        line = re.search(r"line (\d+)", str(error))
        cause = _("this is not valid %(language)s (%(problem)s).")
        cause %= {"language": language.upper(), "problem": " ".join(str(error).split())}
        raise BadInput(cause, line=int(line[1]) if line else None) from None
    if not isinstance(values, dict):
        raise BadInput(_("expected fields such as `title: Hello`."), line=1)
    return Fields(values, source)


def _load_yaml(source: str) -> Any:
    # Hexo accepts tabs for indentation.
    source = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), source)
    if sum(map(source.count, "[{-?:")) > MAX_DEPTH:
        # The C loader would overflow its stack, so the depth is first counted from events.
        depth = 0
        for event in yaml.parse(source, _TextLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise RecursionError
    return yaml.load(source, _TextLoader)
