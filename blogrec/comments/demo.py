"""Generated discussions: readers who liked a post remark on it, and its author answers."""

import random

from django.utils import timezone

from blogrec.behavior.models import Event, Kind
from blogrec.blog.models import Post

_DISCUSSED_POSTS = 30
_EXCHANGES = {
    "en": [
        [
            "This cleared up something I had wrong for years. Is a follow-up planned?",
            "There is a draft. It needs one more example before it is worth your time.",
            "Following you so that I don't miss it.",
        ],
        [
            "Where would you tell a **complete beginner** to start?",
            "With the smallest version you can finish in an evening. Then change one thing.",
        ],
        ["Saved. The last part is what I will come back to."],
        ["Short and concrete. I sent it to two friends."],
    ],
    "zh-hans": [
        [
            "困扰我很久的问题终于弄明白了。会有续篇吗？",
            "草稿已经有了，再补一个例子就发。",
            "先关注了，等更新。",
        ],
        ["请问**零基础**应该从哪里入手？", "先做一个一晚上能完成的最小版本，然后每次只改一处。"],
        ["已收藏，最后一部分值得反复看。"],
        ["写得简短又具体，已经转给朋友了。"],
    ],
}


def add_content() -> None:
    chance, now = random.Random(0), timezone.now()
    posts = Post.objects.filter(key__startswith="demo:").order_by("-like_count", "key")
    for post in posts[:_DISCUSSED_POSTS]:
        likes = Event.objects.filter(post=post, kind=Kind.LIKE).order_by("pk")
        exchanges = chance.sample(_EXCHANGES[post.language], chance.randint(1, 3))
        time = post.published_at or now
        for reader, exchange in zip(likes.values_list("user", flat=True), exchanges, strict=False):
            parent = None
            for turn, body in enumerate(exchange):
                time += (now - time) * chance.uniform(0.05, 0.2)
                author = post.author_id if turn % 2 else reader
                parent = post.comments.create(
                    author_id=author, parent=parent, body=body, created_at=time
                )
