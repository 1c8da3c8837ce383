"""What a User-Agent header says about its sender. A name that can't be told is empty."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from hadoop.traffic_terms import LONGEST_VALUE, key_of
from hadoop.user_agents.bots import bot_name
from hadoop.user_agents.brands import brand_of
from hadoop.user_agents.software import browser_of, system_of

_LONGEST = 500


class Agent(NamedTuple):
    browser: str
    os: str
    # Of a phone or tablet.
    brand: str
    is_bot: bool


@lru_cache(maxsize=20_000)
def describe(user_agent: str) -> Agent:
    """A bot's name is given as its browser."""
    text = user_agent[:_LONGEST].strip()
    if name := bot_name(text):
        return Agent(name, "", "", is_bot=True)
    system = system_of(text)
    return Agent(browser_of(text), system, brand_of(text, system), is_bot=False)


def describe_or_mark(user_agent: str, bots: Collection[int]) -> Agent:
    """`bots` are the keys of agents that staff have marked, which go by their own text."""
    if bots and key_of(user_agent) in bots:
        return Agent(user_agent[:LONGEST_VALUE], "", "", is_bot=True)
    return describe(user_agent)
