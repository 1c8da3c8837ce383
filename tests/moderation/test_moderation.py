from datetime import timedelta

import pytest
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.accounts.trust import count_links
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.moderation.models import LogEntry, Report
from tests.comments.talk import FIVE_LINKS, count, say, thread, told
from tests.factories import PASSWORD, like, make_post, make_user
from tests.pages import signed_in, titles


def decide(moderator, kind, subject, action, **fields):
    url = f"/moderation/{kind}/{subject.pk}/"
    return signed_in(moderator).post(url, {"action": action, "confirmed": "", **fields})


def logged():
    return list(LogEntry.objects.values_list("moderator_name", "action", "account_name"))


def test_a_new_account_posts_five_links_and_is_removed_in_one_action(
    post, ann, bob, moderator, api, client
):
    harmless = say(bob, post, "Nice post")
    say(ann, post, "Thanks", harmless)
    like(bob, post)
    spam = api(bob).post("posts/", {"title": "Offers", "body": FIVE_LINKS}).json()
    comment = say(bob, post, FIVE_LINKS)
    assert spam["status"] == comment.status == "held"
    assert titles(client.get("/")) == ["Hello"]
    assert thread(post) == ["Nice post", ">Thanks"]
    assert "Offers" in signed_in(moderator).get("/moderation/").text
    assert "shop.example" in signed_in(moderator).get("/moderation/?show=comments").text

    decide(moderator, "comment", comment, "remove_account", reason="Spam")
    assert not User.objects.filter(username="bob").exists()
    assert list(Post.objects.values_list("title", "like_count", "comment_count")) == [
        ("Hello", 0, 1)
    ]
    assert sorted(Comment.objects.values_list("body", flat=True)) == ["", "Thanks"]
    assert logged() == [("mod", "remove_account", "bob")]
    assert "@bob" in signed_in(moderator).get("/moderation/log/").text


def test_links_add_up_over_posts_comments_and_edits(post, bob, api):
    make_post(author=bob, body=FIVE_LINKS, status="draft")
    assert make_post(author=bob, body="https://a.com https://b.com").status == "published"
    said = [say(bob, post, f"[{n}](https://a.com/{n})") for n in range(3)]
    assert [comment.status for comment in said] == ["published", "published", "held"]
    plain = say(bob, post, "No links")
    assert plain.status == "published"
    assert api(bob).patch(f"comments/{plain.pk}/", {"body": "www.a.com"}).json()["status"] == "held"
    assert (count(post), len(told(post.author))) == (2, 2)


def test_only_links_that_leave_the_site_count():
    local = ["/posts/a/", "#h-top", "other.md"]
    outside = ["https://a.com", "//a.com", "/\\a.com", " HT\nTP://a.com", "mailto:a@a.com"]
    for addresses, expected in [(local, 0), (outside, 5)]:
        assert count_links("".join(f'<a title=">" href="{a}">x</a>' for a in addresses)) == expected


def test_older_accounts_and_staff_are_not_held(post, moderator):
    veteran = make_user("veteran", date_joined=timezone.now() - timedelta(days=8))
    assert {say(user, post, FIVE_LINKS).status for user in (veteran, moderator)} == {"published"}


def test_approval_publishes_notifies_and_trusts(post, ann, bob, moderator, client):
    comment = say(bob, post, f"See {FIVE_LINKS}")
    assert "Only you can see this" in signed_in(bob).get(comment.get_absolute_url()).text
    assert thread(post, ann, comment.get_absolute_url()) == told(post.author) == []
    decide(moderator, "comment", comment, "approve")
    assert (len(thread(post)), told(post.author)) == (1, [("comment", "bob")])
    assert say(bob, post, FIVE_LINKS).status == "published"
    assert "done already" in decide(moderator, "comment", comment, "approve").text
    decide(moderator, "post", make_post("Links", author=ann, body=FIVE_LINKS), "approve")
    assert titles(client.get("/")) == ["Links", "Hello"]


def test_reports_wait_in_the_queue_until_decided(post, ann, bob, moderator, api):
    comment = say(bob, post, "Rude")
    for kind, subject in [("post", post), ("post", post), ("comment", comment), ("account", bob)]:
        signed_in(ann).post(f"/report/{kind}/{subject.pk}/", {"reason": "abuse", "note": "<b>"})
    api(bob).post("reports/", {"post": post.pk, "reason": "spam"})
    waiting = api(moderator).listed("moderation/reports/", "subject")
    assert waiting == ["Hello", "Rude", "bob", "Hello"]
    assert signed_in(moderator).get("/moderation/").text.count("&lt;b&gt;") == 3
    assert "Reported by ann" in signed_in(moderator).get(f"/moderation/post/{post.pk}/").text
    decide(moderator, "post", post, "dismiss")
    api(moderator).post(f"moderation/comments/{comment.pk}/decision/", {"action": "remove"})
    assert (thread(post), Report.objects.get().account) == ([], bob)
    decide(moderator, "post", post, "remove")
    assert not Post.objects.exists()
    assert api(moderator).listed("moderation/log/", "subject") == ["Hello", "Rude", "Hello"]


def test_what_cannot_be_reported(post, ann, api, guest):
    draft = make_post(status="draft")
    for fields, status in [
        ({"post": draft.pk}, 404),
        ({"post": 10**18}, 404),
        ({"account": "ann"}, 400),
        ({"account": "writer", "post": post.pk}, 400),
        ({}, 400),
    ]:
        assert api(ann).post("reports/", {"reason": "spam", **fields}).status_code == status
    assert guest.post("reports/", {"reason": "spam", "post": post.pk}).status_code == 401


def test_suspension_hides_and_locks_out_until_lifted(post, bob, moderator, api, client):
    say(bob, post, "Hi")
    make_post("Bob's", author=bob)
    session, token = signed_in(bob), api(bob)
    decide(moderator, "account", bob, "suspend")
    assert (thread(post), count(post), titles(client.get("/"))) == ([], 0, ["Hello"])
    assert (session.get("/me/").status_code, token.get("me/").status_code) == (302, 401)
    for password, answer in [(PASSWORD, "is suspended"), ("wrong", "Wrong username")]:
        assert answer in client.post("/sign-in/", {"username": "bob", "password": password}).text
    assert api(moderator).listed("moderation/accounts/?state=suspended", "username") == ["bob"]
    api(moderator).post("moderation/accounts/bob/decision/", {"action": "reinstate"})
    assert (thread(post), count(post), token.get("me/").status_code) == (["Hi"], 1, 200)
    assert logged() == [("mod", "reinstate", "bob"), ("mod", "suspend", "bob")]


@pytest.mark.parametrize("page", ["reports", "posts", "comments", "accounts", "invitations", "log"])
def test_only_moderators_see_the_lists(moderator, api, page):
    url = "/moderation/" + (f"?show={page}" if page in ("reports", "posts", "comments") else page)
    for user, status in [(make_user(is_staff=True), 403), (moderator, 200)]:
        assert signed_in(user).get(url, follow=True).status_code == status
        assert api(user).get(f"moderation/{page}/").status_code == status


def test_moderators_cannot_reach_staff_themselves_or_drafts(ann, bob, moderator, api):
    boss = make_user("boss", is_staff=True, is_superuser=True)
    assert decide(ann, "account", bob, "suspend").status_code == 403
    for name in ["boss", "mod"]:
        for path, fields in [("decision", {"action": "remove_account"}), ("password-link", {})]:
            refused = api(moderator).post(f"moderation/accounts/{name}/{path}/", fields)
            assert refused.status_code == 400
    assert decide(moderator, "post", make_post(status="draft"), "remove").status_code == 404
    assert logged() == []
    decide(boss, "account", moderator, "suspend")
    assert logged() == [("boss", "suspend", "mod")]


def test_the_admin_site_keeps_counts_and_the_log_right(post, ann, bob):
    boss = signed_in(make_user("boss", is_staff=True, is_superuser=True))
    say(ann, post, "one")
    first = say(bob, post, "two")
    say(post.author, post, "three", first)
    boss.post(f"/admin/accounts/user/{ann.pk}/change/", {"username": "ann"})
    boss.post(f"/admin/comments/comment/{first.pk}/delete/", {"post": "yes"})
    assert (thread(post), count(post)) == (["-", ">three"], 1)
    boss.post(f"/admin/accounts/user/{post.author_id}/delete/", {"post": "yes"})
    assert not Comment.objects.exists()
    assert logged() == [("boss", "remove_account", "writer"), ("boss", "suspend", "ann")]
    entry = f"/admin/moderation/logentry/{LogEntry.objects.first().pk}/delete/"
    assert boss.post(entry, {"post": "yes"}).status_code == 403
