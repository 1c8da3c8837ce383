"""`{% shared liked=post.liked fill count=post.like_count %} … {% endshared %}`

The text between is rendered once for each language and set of the values before `fill`, and sees
nothing else. Those after it, `csrf_token` and `back` can only be placed, and are filled in anew.
"""

from typing import Any

from django import template
from django.template.base import FilterExpression, Parser, Token, token_kwargs
from django.utils import translation
from django.utils.safestring import SafeString

from blogrec.webkit.shared_html import MARK, as_html, is_plain, kept_html
from blogrec.webkit.templatetags.pages import return_path

register = template.Library()

_Arguments = dict[str, FilterExpression]


class _Shared(template.Node):
    def __init__(self, nodelist: template.NodeList, values: _Arguments, parts: _Arguments) -> None:
        self.nodelist, self._values, self._parts = nodelist, values, parts

    def render(self, context: template.Context) -> SafeString:
        values = [value.resolve(context) for value in self._values.values()]
        key = self, translation.get_language(), *values
        pieces = (kept_html.get(key) or kept_html.put(key, self._pieces(context, values))).copy()
        texts = {name: self._text(name, context) for name in set(pieces[1::2])}
        pieces[1::2] = [texts[name] for name in pieces[1::2]]
        return SafeString("".join(pieces))

    def _pieces(self, outer: template.Context, values: list[Any]) -> list[str]:
        if not is_plain(tuple(values)):
            raise TypeError("Shared HTML takes text, numbers, dates and tuples.")
        marks = {name: f"{MARK}{name}{MARK}" for name in ("csrf_token", "back", *self._parts)}
        context = template.Context(marks | dict(zip(self._values, values, strict=True)))
        context.template = outer.template
        return self.nodelist.render(context).split(MARK)

    def _text(self, name: str, context: template.Context) -> str:
        if name in self._parts:
            part = self._parts[name].resolve(context)
        else:
            part = return_path(context) if name == "back" else context.get(name, "")
        return as_html(part)


@register.tag
def shared(parser: Parser, token: Token) -> _Shared:
    words = token.split_contents()[1:]
    values, parts = token_kwargs(words, parser), {}
    if words[:1] == ["fill"]:
        parts = token_kwargs(words := words[1:], parser)
    if words:
        raise template.TemplateSyntaxError(f"shared takes NAME=VALUE, not {words[0]}")
    nodelist = parser.parse(["endshared"])
    parser.delete_first_token()
    return _Shared(nodelist, values, parts)
