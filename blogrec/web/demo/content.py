"""Generated posts, and generated readers with distinct tastes."""

import random
import tomllib
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.behavior.importing import store_events
from blogrec.behavior.models import Kind
from blogrec.transfer.records import Person, PostRecord
from blogrec.transfer.store import store_posts

READER = "demo-reader"
_READER_COUNT = 90
_DAYS = 45
_BIO = "A generated demo account. 这是自动生成的演示账号。"
_PEN_NAMES = {
    "programming": {"en": "Compile Time", "zh": "代码札记"},
    "data": {"en": "Rows & Columns", "zh": "数据手记"},
    "food": {"en": "Weeknight Kitchen", "zh": "家常厨房"},
    "travel": {"en": "Slow Routes", "zh": "在路上"},
    "photography": {"en": "Available Light", "zh": "光影笔记"},
    "science": {"en": "Small Wonders", "zh": "万物有理"},
}
_ENGLISH_NAMES = ["Ada", "Ben", "Chloe", "Dev", "Elena", "Femi", "Grace", "Hugo", "Iris"]
_CHINESE_NAMES = ["晓", "一帆", "思远", "雨桐", "子墨", "安然", "嘉禾", "知秋", "明"]
_NICKNAMES = [
    *(f"{name} {initial}." for name in _ENGLISH_NAMES for initial in "KMORT"),
    *(surname + name for name in _CHINESE_NAMES for surname in "林陈周苏叶"),
]


@dataclass(frozen=True)
class _DemoPost:
    record: PostRecord
    topic: str
    language: str
    published_at: datetime


def add_content() -> None:
    chance, now = random.Random(0), timezone.now()
    posts = _posts(chance, now)
    store_posts(post.record for post in posts)
    readers = [READER, *(f"{READER}-{number:02}" for number in range(1, _READER_COUNT))]
    rows = [row for place, name in enumerate(readers) for row in _history(name, place, posts, now)]
    events = pl.DataFrame(rows, ["user", "post", "kind", "time"], orient="row")
    store_events(events.cast({"kind": pl.Int8}).with_columns(finished=False))
    for name, nickname in zip(readers, chance.sample(_NICKNAMES, len(readers)), strict=True):
        User.objects.filter(username=name).update(nickname=nickname, bio=_BIO)
    for topic, names in _PEN_NAMES.items():
        for language, name in names.items():
            User.objects.filter(username=f"demo-{topic}-{language}").update(nickname=name, bio=_BIO)


def _posts(chance: random.Random, now: datetime) -> list[_DemoPost]:
    posts = []
    for topic in _PEN_NAMES:
        source = tomllib.loads((Path(__file__).parent / f"posts/{topic}.toml").read_text("utf-8"))
        for post in source["posts"]:
            date = now - timedelta(days=chance.uniform(0.1, _DAYS))
            record = PostRecord(
                key=f"demo:{post['id']}",
                title=post["title"],
                body=post["text"],
                author=Person(f"demo-{topic}-{post['language']}"),
                date=date,
                category=source["category"],
                tags=tuple(post["tags"]),
            )
            posts.append(_DemoPost(record, topic, post["language"], date))
    return sorted(posts, key=lambda post: post.published_at)


def _history(
    name: str, place: int, posts: list[_DemoPost], now: datetime
) -> list[tuple[str, str, int, int]]:
    """Each reader loves one topic, enjoys its sister topic, and leans to one language."""
    chance, topics = random.Random(name), list(_PEN_NAMES)
    interest = {topics[place % len(topics)]: 0.65, topics[place % len(topics) ^ 1]: 0.25}
    language = chance.choice(["en", "zh"])
    rows = []
    for post in posts:
        appeal = interest.get(post.topic, 0.04) * (1 if post.language == language else 0.6)
        if chance.random() < appeal:
            delay = min(
                timedelta(days=chance.expovariate(0.2)), (now - post.published_at) * chance.random()
            )
            time = int((post.published_at + delay).timestamp())
            odds = {Kind.VIEW: 1, Kind.LIKE: appeal + 0.2, Kind.FAVORITE: appeal * 0.8}
            rows += [
                (name, post.record.key, kind.value, time)
                for kind in Kind
                if chance.random() < odds[kind]
            ]
    return rows
