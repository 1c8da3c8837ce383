"""Moderators decide on what they saw, and a block hides nothing from those who answer for it."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from blogrec.accounts.models import User
from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.comments.actions import delete_comment, edit_comment
from blogrec.comments.models import Comment
from blogrec.follows.actions import set_following
from blogrec.friends import actions as friends
from blogrec.moderation import registration
from blogrec.moderation.actions import decide, report
from blogrec.moderation.models import LogEntry, Report
from tests.accounts.test_own_data import unzipped
from tests.comments.talk import FIVE_LINKS, count, say, thread
from tests.factories import PASSWORD, like, make_post, make_user
from tests.pages import hidden_fields, signed_in, titles


@pytest.mark.parametrize("blocker", ["commenter", "author"])
def test_a_block_hides_no_comment_from_the_posts_author(post, ann, bob, api, blocker):
    comment = say(bob, post, "Rude")
    friends.block(*((bob, post.author) if blocker == "commenter" else (post.author, bob)))
    friends.block(bob, ann)
    assert (thread(post, post.author), thread(post, ann)) == (["Rude"], [])
    author = api(post.author)
    reply = {"body": "Hi", "parent": comment.pk}
    assert "can't reply" in author.post(f"posts/{post.pk}/comments/", reply).text
    assert author.post("reports/", {"comment": comment.pk, "reason": "abuse"}).status_code == 204
    assert author.delete(f"comments/{comment.pk}/").status_code == 204


def test_a_block_hides_nothing_from_a_moderator_but_stops_contact(post, ann, bob, moderator, api):
    say(bob, post, "Rude")
    own = make_post("Mine", author=bob)
    make_post("For friends", author=bob, status="friends")
    for other in (moderator, ann):
        friends.block(bob, other)
    for user, status, listed in [(moderator, 200, ["Mine"]), (ann, 404, [])]:
        client = signed_in(user)
        assert titles(client.get("/")) == [*listed, "Hello"]
        assert {client.get(each.get_absolute_url()).status_code for each in (own, bob)} == {status}
    assert thread(post, moderator) == ["Rude"]
    assert api(moderator).put("me/following/authors/bob/").status_code == 404
    assert api(moderator).post("friends/requests/sent/bob/").status_code == 400


@pytest.mark.parametrize("status", ["draft", "friends"])
@pytest.mark.parametrize("action", ["dismiss", "remove"])
def test_a_report_is_settled_on_the_text_as_reported(post, ann, moderator, api, status, action):
    report(ann, post, "abuse")
    update_post(post, status=status, title="Secret plan", body="Secret words")
    client, url = signed_in(moderator), f"/moderation/post/{post.pk}/"
    for page in (
        client.get("/moderation/"),
        client.get(url),
        api(moderator).get("moderation/reports/"),
    ):
        assert "Text of Hello" in page.text and "ecret" not in page.text
    assert "ecret" not in client.post(url, {"action": "remove"}).text
    assert client.post(url, {"action": action, "confirmed": ""}).status_code == 302
    assert (Report.objects.count(), LogEntry.objects.get().subject) == (0, "Hello")
    assert client.get(url).status_code == 404


def test_an_edit_does_not_wipe_the_evidence_but_deleting_does(post, ann, bob, moderator):
    comment = say(bob, post, "An insult")
    say(ann, post, "Stop it", comment)
    report(ann, comment, "abuse")
    edit_comment(comment, "A compliment")
    page = signed_in(moderator).get(f"/moderation/comment/{comment.pk}/").text
    assert "An insult" in page and "A compliment" in page
    delete_comment(comment)
    assert not Report.objects.exists()


def test_dismissing_leaves_open_a_report_that_came_later(post, ann, bob, moderator):
    report(ann, post, "spam")
    client = signed_in(moderator)
    form = hidden_fields(client.get("/moderation/"), "dismiss")
    report(bob, post, "illegal")
    client.post(f"/moderation/post/{post.pk}/", form | {"action": "dismiss"})
    assert Report.objects.get().reporter == bob


@pytest.mark.parametrize("kind", ["post", "comment"])
def test_approval_is_refused_after_an_edit(post, bob, moderator, api, kind):
    old, new = f"Good books {FIVE_LINKS}", f"Good pills {FIVE_LINKS}"
    held = make_post(author=bob, body=old) if kind == "post" else say(bob, post, old)
    client, url = signed_in(moderator), f"/moderation/{kind}/{held.pk}/"
    form = hidden_fields(client.get("/moderation/"), "approve")
    (version,) = api(moderator).listed(f"moderation/{kind}s/", "version")
    api(bob).patch(f"{kind}s/{held.pk}/", {"body": new})
    for sent in ({}, {"version": version}):
        decision = f"moderation/{kind}s/{held.pk}/decision/"
        assert api(moderator).post(decision, sent | {"action": "approve"}).status_code == 409
    refusal = client.post(url, form | {"action": "approve"})
    assert "<del>books</del><ins>pills</ins>" in refusal.text
    held.refresh_from_db()
    assert (held.status, User.objects.get(pk=bob.pk).is_trusted) == ("held", False)
    client.post(url, hidden_fields(refusal, "approve") | {"action": "approve"})
    held.refresh_from_db()
    assert (held.status, held.body) == ("published", new)


def test_removing_an_account_is_confirmed_with_counts(post, ann, bob, moderator):
    first, _second = make_post(author=bob), make_post(author=bob, status="draft")
    for number in range(3):
        say(bob, post, f"Remark {number}")
    say(ann, first, "Nice")
    client, url = signed_in(moderator), f"/moderation/account/{bob.pk}/"
    asked = client.post(url, {"action": "remove_account", "reason": "Spam"})
    for line in ("Posts: 2", "Comments: 3", "under those posts: 1"):
        assert line in asked.text
    assert (Post.objects.count(), LogEntry.objects.count()) == (3, 0)
    client.post(url, hidden_fields(asked, "confirmed") | {"confirmed": ""})
    assert (Post.objects.get(), LogEntry.objects.get().reason) == (post, "Spam")


def test_a_writer_sees_a_held_comment_that_is_the_posts_only_one(post, ann, bob):
    assert thread(post, bob) == []
    say(bob, post, f"Look\n\n{FIVE_LINKS}")
    assert (thread(post, bob), thread(post, ann), thread(post)) == (["Look"], [], [])


def test_a_writer_deletes_comments_under_a_post_that_has_closed(ann, bob, api):
    friends.send_request(ann, bob)
    friends.accept_request(bob, ann)
    post = make_post("Secret", author=ann, status="friends")
    one, two, hers = say(bob, post, "One"), say(bob, post, "Two"), say(ann, post, "Hers")
    friends.unfriend(ann, bob)
    client, url = signed_in(bob), f"/comments/{one.pk}/delete/"
    for page in (client.get("/me/comments/"), client.get(url), api(bob).get("me/comments/")):
        assert "One" in page.text and "ecret" not in page.text and "Hers" not in page.text
    assert client.post(url).url == "/me/comments/"
    assert [api(bob).delete(f"comments/{c.pk}/").status_code for c in (two, hers)] == [204, 404]
    assert thread(post, ann) == ["Hers"]


def test_a_long_chain_of_replies_goes_in_few_statements(post, ann, bob, api):
    chain = [Comment(pk=n, post=post, author=bob, parent_id=n - 1 or None) for n in range(1, 701)]
    Comment.objects.bulk_create(chain)
    say(ann, post, "Stays", chain[1])
    with CaptureQueriesContext(connection) as statements:
        assert api(bob).post("me/delete/", {"password": PASSWORD}).status_code == 204
    assert len(statements) < 200
    assert (thread(post), count(post), Comment.objects.count()) == (["-", ">-", ">>Stays"], 1, 3)


def test_invitations_outlast_their_moderator(moderator, guest, api):
    registration.set_mode(moderator, "invite")
    code = registration.invite(moderator).code
    api(moderator).post("me/delete/", {"password": PASSWORD})
    newcomer = {"username": "new", "password": PASSWORD, "invitation": code}
    assert guest.post("auth/register/", newcomer).status_code == 201


def test_a_newcomer_does_not_inherit_a_removed_namesakes_record(bob, moderator):
    decide(moderator, bob, "suspend", "Old trouble")
    assert "Old trouble" in signed_in(moderator).get(f"/moderation/account/{bob.pk}/").text
    decide(moderator, bob, "remove_account")
    newcomer = make_user("bob")
    assert "Old trouble" not in signed_in(moderator).get(f"/moderation/account/{newcomer.pk}/").text


def test_the_download_does_not_name_a_blocker(ann, bob):
    blocker, post = make_user("shy-one"), make_post(author=bob)
    for one, other in [(blocker, bob), (bob, blocker), (ann, bob)]:
        set_following(one, other, True)
    like(blocker, post)
    friends.block(blocker, bob)
    everything = b"".join(unzipped(signed_in(bob).post("/me/data/download/")).values())
    assert b'"ann"' in everything and b"shy-one" not in everything


def test_an_upgrade_fills_in_old_reports_and_records(post, ann, bob):
    draft = make_post("Secret", status="draft")
    for subject in [
        {"post": post},
        {"post": draft},
        {"comment": say(bob, post, "Hi")},
        {"account": bob},
    ]:
        Report.objects.create(reporter=ann, reason="spam", **subject)
    for days in (-1, 1):
        LogEntry.objects.create(account_name="bob", created_at=bob.date_joined + timedelta(days))
    upgrade = import_module("blogrec.moderation.migrations.0002_as_reported")
    upgrade.copy_subjects(apps, None)
    upgrade.link_entries(apps, None)
    copies = list(Report.objects.order_by("pk").values_list("title", "text"))
    assert copies == [("Hello", "Text of Hello"), ("", ""), ("Hi", "Hi"), ("bob", "")]
    assert [entry.account for entry in LogEntry.objects.order_by("pk")] == [None, bob]
