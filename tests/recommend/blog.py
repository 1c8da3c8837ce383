"""A small blog that has just moved in: four subjects in two languages, and no readers."""

import random
from datetime import timedelta

from django.utils import timezone

from tests.factories import make_post, make_user

WORDS = {
    "go": "goroutine channel mutex scheduler interface slice compiler module context defer",
    "bread": "sourdough starter flour oven crust dough yeast loaf knead proof",
    "tea": "龙井 茶叶 泉水 冲泡 茶汤 回甘 茶园 采摘 盖碗 炒青",
    "music": "和弦 旋律 音阶 节奏 钢琴 调式 音程 乐谱 和声 转调",
}


def write_blog(each=8, authors=None, subjects=WORDS):
    """Subjects take turns, so neither ids nor dates tell them apart."""
    chance, owner, posts = random.Random(0), make_user("owner"), {name: [] for name in subjects}
    date = timezone.now() - timedelta(days=400)
    for n in range(each):
        for subject in subjects:
            date += timedelta(days=1)
            words = chance.sample(WORDS[subject].split(), 7)
            body = (" " if words[0].isascii() else "，").join(words * 3)
            author = (authors or {}).get(subject, owner)
            posts[subject].append(
                make_post(f"{subject} {n}", author=author, body=body, published_at=date)
            )
    return posts
