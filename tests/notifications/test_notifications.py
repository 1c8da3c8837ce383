import re

import pytest

from blogrec.blog.actions import update_post
from blogrec.comments.models import Comment
from blogrec.friends import actions
from blogrec.notifications.actions import notify
from blogrec.notifications.models import Notification
from tests.api import Api
from tests.factories import make_post, make_user
from tests.friends.site import befriend
from tests.pages import signed_in

pytestmark = pytest.mark.django_db
Kind = Notification.Kind


def told(user):
    return Api(user).listed("notifications/", "text")


def bell(user):
    found = re.search(r'aria-label="(\d+) unread', signed_in(user).get("/").text)
    return int(found[1]) if found else 0


def test_a_request_is_told_once_and_taken_back():
    ann, bob = make_user("ann"), make_user("bob")
    for _ in range(2):
        actions.send_request(ann, bob)
    assert (told(bob), bell(bob), told(ann)) == (["ann wants to be your friend"], 1, [])
    actions.decline_request(bob, ann)
    assert (told(bob), bell(bob), told(ann)) == ([], 0, [])
    befriend(ann, bob)
    assert (told(bob), told(ann)) == ([], ["bob accepted your friend request"])


@pytest.mark.parametrize("change", ["draft", "unfriended", "blocked", "blocker", "gone", "held"])
def test_what_can_no_longer_be_opened_is_not_shown(change):
    ann, bob, cy = (make_user(name) for name in ("ann", "bob", "cy"))
    befriend(cy, ann)
    post = make_post("<Plans>", author=cy, status="friends")
    reply = Comment.objects.create(post=post, author=bob, body="Yes")
    notify(ann.pk, bob.pk, Kind.REPLY, post_id=post.pk, comment_id=reply.pk)
    [row] = Api(ann).get("notifications/").json()["results"]
    assert row["text"] == "bob replied to your comment on “<Plans>”"
    assert row["url"].endswith(f"/posts/plans/?comment={reply.pk}#comment-{reply.pk}")
    assert bell(ann) == 1

    bob.is_active = change != "gone"
    {
        "draft": lambda: update_post(post, status="draft"),
        "unfriended": lambda: actions.unfriend(cy, ann),
        "blocked": lambda: actions.block(ann, bob),
        "blocker": lambda: actions.block(bob, ann),
        "gone": bob.save,
        "held": lambda: Comment.objects.update(status="held"),
    }[change]()
    assert (told(ann), bell(ann)) == ([], 0)
    assert "Plans" not in signed_in(ann).get("/notifications/").text


def test_reading_marks_only_ones_own_and_only_those_shown(settings):
    settings.PAGE_SIZE = 2
    ann, bob = make_user("ann"), make_user("bob", nickname="<i>Bob</i>")
    for number in range(5):
        post = make_post(f"Post {number}", author=ann)
        for actor in (bob, bob, ann):
            notify(ann.pk, actor.pk, Kind.LIKE, post_id=post.pk)
    assert "&lt;i&gt;Bob&lt;/i&gt; liked “Post 4”" in signed_in(ann).get("/notifications/").text
    assert bell(ann) == 3

    oldest = {"ids": Api(ann).listed("notifications/?page=3", "id")}
    Api(bob).post("notifications/read/", oldest)
    assert Api(ann).get("notifications/read/").json() == {"unread": 3}
    assert Api(ann).post("notifications/read/", oldest).json() == {"unread": 2}
    assert Api(ann).post("notifications/read/", {"ids": ["x"]}).status_code == 400
    signed_in(ann).post("/notifications/read/")
    assert bell(ann) == 0
