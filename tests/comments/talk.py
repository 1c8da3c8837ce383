"""Taking part in a discussion through its pages."""

import re

from django.test import Client

from blogrec.comments.models import Comment
from tests.pages import signed_in

FIVE_LINKS = " ".join(f"https://shop.example.com/{number}" for number in range(5))


def say(user, post, body, parent=None):
    fields = {"body": body, "parent": parent.pk if parent else ""}
    response = signed_in(user).post(f"/posts/{post.slug}/comment/", fields)
    assert response.status_code == 302, response.text
    return Comment.objects.get(pk=response.url.rpartition("-")[2])


def thread(post, user=None, url=None):
    """Each comment as its text after a > for each level. A blank place is a dash."""
    page = (signed_in(user) if user else Client()).get(url or post.get_absolute_url()).text
    lines = []
    for depth, markup in re.findall(r'class="comment depth-(\d)">(.*?)</article>', page, re.S):
        text = re.search(r'class="prose"><p>(.*?)</p>', markup, re.S)
        lines.append(">" * int(depth) + (text[1] if text else "-"))
    return lines


def count(post):
    post.refresh_from_db()
    return post.comment_count


def told(user):
    return list(user.notifications.order_by("pk").values_list("kind", "actor__username"))
