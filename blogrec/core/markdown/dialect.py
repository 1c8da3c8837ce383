"""The Markdown that posts and comments share, and the steps from a text to safe HTML."""

from collections.abc import Set
from typing import Any

import nh3
from markdown_it import MarkdownIt

from blogrec.core.markdown.addresses import addresses_plugin
from blogrec.core.markdown.callouts import callouts_plugin
from blogrec.core.markdown.chinese import chinese_plugin
from blogrec.core.markdown.formulas import formulas_plugin
from blogrec.core.markdown.fragments import Fragments
from blogrec.core.markdown.leftovers import leftovers_plugin
from blogrec.core.markdown.limits import Budget
from blogrec.core.markdown.raw_html import raw_html_plugin

LINK_REL = "nofollow ugc noopener noreferrer"


def new_parser(tags: Set[str], **options: Any) -> MarkdownIt:
    """`tags` are those that writers may type."""
    parser = MarkdownIt("gfm-like", {"linkify": False, **options}).disable("linkify")
    parser.use(leftovers_plugin).use(raw_html_plugin, tags).use(addresses_plugin)
    return parser.use(callouts_plugin).use(chinese_plugin).use(formulas_plugin)


class Document:
    """A parsed text. TooLarge is raised before its HTML would pass the limit."""

    def __init__(self, parser: MarkdownIt, source: str, allowance: int) -> None:
        self._parser, self.budget = parser, Budget(source, allowance)
        self._fragments = Fragments()
        self._env = {"budget": self.budget, "fragments": self._fragments}
        self.tokens = parser.parse(source, self._env)
        # The uses of a reference link still share one copy of its address.
        links = (link for block in self.tokens for link in block.children or [] if link.attrs)
        self.budget.spend(sum(len(str(value)) for link in links for value in link.attrs.values()))

    def html(self, cleaner: nh3.Cleaner) -> str:
        markup = self._parser.renderer.render(self.tokens, self._parser.options, self._env)
        self.budget.check(len(markup))
        clean = self._fragments.restore(cleaner.clean(markup))
        self.budget.check(len(clean))
        return clean
