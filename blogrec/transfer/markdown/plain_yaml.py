"""YAML with its values left as written: the tag `no` is no boolean, the title `1.10` no number.

It is built from the parser's events, so tags run nothing, aliases are never copied, and deep
nesting is refused before it can overflow the stack of PyYAML's C loader.
"""

import re
from typing import Any

import yaml

MAX_DEPTH = 50
ERRORS = (yaml.YAMLError, RecursionError)
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}


def load(source: str) -> Any:
    """Raises yaml.YAMLError, or RecursionError past MAX_DEPTH."""
    # Hexo accepts tabs for indentation.
    source = re.sub(r"\n\t+", lambda tabs: tabs[0].replace("\t", "  "), source)
    anchors: dict[str | None, Any] = {}
    # The anchor and the entries so far of each open list or mapping.
    opened: list[tuple[str | None, list[Any]]] = [(None, [])]
    for event in yaml.parse(source, _PARSER):
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            is_null = event.value in _NULLS and not event.style
            value = anchors[event.anchor] = None if is_null else event.value
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(opened) > MAX_DEPTH:
                raise RecursionError
            opened.append((event.anchor, []))
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, entries = opened.pop()
            is_mapping = isinstance(event, yaml.MappingEndEvent)
            value = anchors[anchor] = _mapping(entries) if is_mapping else entries
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise yaml.YAMLError(f"nothing is named &{event.anchor}")
            value = anchors[event.anchor]
        else:
            continue
        opened[-1][1].append(value)
    return next(iter(opened[0][1]), None)


def _mapping(entries: list[Any]) -> dict[str, Any]:
    pairs = zip(entries[::2], entries[1::2], strict=True)
    mapping = {key: value for key, value in pairs if isinstance(key, str)}
    # `<<: *defaults` may bring `published: false`.
    merged = mapping.pop("<<", [])
    for other in merged if isinstance(merged, list) else [merged]:
        mapping = other | mapping if isinstance(other, dict) else mapping
    return mapping
