import re
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.behavior.actions import set_like
from blogrec.behavior.readers import Reader
from blogrec.blog.actions import update_post
from blogrec.comments.actions import add_comment
from blogrec.follows.actions import set_following
from blogrec.friends.actions import accept_request, block, send_request
from blogrec.news.announcing import announce_posts
from blogrec.subscriptions.models import Letter
from tests.factories import command, like, make_post, make_user, read
from tests.pages import signed_in
from tests.subscriptions.reading import digests, one_click, slugs_in, text_of, upload

THREE = "email\na@x.org\nb@x.org\nc@x.org\n"


def test_notifications_come_by_mail_as_chosen(api, ann, bob, inbox):
    post = make_post("Line\nbreak <b>", author=ann)
    add_comment(bob, post, "Unasked")
    assert digests(inbox) == {}
    assert api(bob).patch("me/mail/", {"like": True}).status_code == 400
    signed_in(ann).post("/me/mail/", {"kinds": ["comment", "like"]}, HTTP_ACCEPT_LANGUAGE="zh-CN")
    add_comment(bob, post, "1 < 2 & 3")
    (mail,) = digests(inbox).values()
    assert "评论" in mail["Subject"]
    assert "1 < 2 & 3" in text_of(mail)
    assert "<b>" not in mail.get_body(["html"]).get_content()
    one_click(mail)
    assert [kind for kind, on in api(ann).get("me/mail/").json().items() if on] == ["like"]
    counts = []
    for state in (True, False, True):
        set_like(Reader(bob), post, state)
        counts.append(len(digests(inbox)))
    assert counts == [1, 0, 0]


def test_what_is_sent_is_visible_then_and_never_sent_again(api, owner, ann, bob, inbox):
    api(ann).patch("me/mail/", {"digest": True, "post": True})
    upload(owner, "email\nguest@x.org\n")
    friend, pest = make_user("friend"), make_user("pest")
    send_request(friend, ann)
    accept_request(ann, friend)
    block(ann, pest)
    set_following(ann, bob, True)
    make_post("followed", author=bob)
    withdrawn = make_post("withdrawn", author=bob)
    announce_posts()
    update_post(withdrawn, status="draft")
    assert slugs_in(digests(inbox)[ann.email]) == ["followed"]
    make_post("close", author=friend, status="friends")
    make_post("blocked", author=pest)
    make_post("old", published_at=timezone.now() - timedelta(days=40))
    read(ann, known := make_post("known"))
    got = {to: sorted(slugs_in(mail)) for to, mail in digests(inbox, "--now").items()}
    assert got == {ann.email: ["close"], "guest@x.org": ["blocked", "followed", "known"]}
    update_post(known, published_at=timezone.now())
    assert digests(inbox, "--now") == {}
    make_post("next")
    User.objects.filter(pk=ann.pk).update(email="New@example.org")
    assert digests(inbox) == {}
    with time_machine.travel(timezone.now() + timedelta(days=7, minutes=1)):
        got = {to: slugs_in(mail) for to, mail in digests(inbox).items()}
    assert got == {"new@example.org": ["next"], "guest@x.org": ["next"]}


def test_each_account_gets_its_own_ranking(api, inbox, transactional_db):
    subjects = {"bread": "flour yeast dough oven crust", "stars": "telescope orbit comet nebula"}
    month_ago = timezone.now() - timedelta(days=35)
    for name, words in subjects.items():
        reader = make_user(name, email=f"{name}@x.org")
        api(reader).patch("me/mail/", {"digest": True})
        like(reader, *(make_post(name, body=words, published_at=month_ago) for _ in range(3)))
        for n in range(2):
            make_post(f"{name} new {n}", body=words)
    command("run_job", "recommend")
    for to, mail in digests(inbox, "--now").items():
        name, slugs = to.partition("@")[0], slugs_in(mail)
        assert len(slugs) == 4
        assert sorted(slugs[:2]) == [f"{name}-new-0", f"{name}-new-1"]
    assert Letter.objects.count() == 2


@pytest.mark.parametrize("answer", ["451 Later", "554 Over quota", "421 Closing"])
def test_a_refusing_server_loses_none(owner, inbox, post, answer):
    upload(owner, THREE)
    inbox.answer = answer
    with pytest.raises(CommandError, match=answer[:3]):
        command("send_digests", "--now")
    assert owner.get("subscribers/report/").json()["failing"] == 3
    inbox.answer = "250 OK"
    assert len(digests(inbox)) == 3
    assert digests(inbox, "--now") == {}


def test_a_sender_that_dies_repeats_only_the_one_in_flight(owner, inbox, post, monkeypatch):
    upload(owner, THREE)
    save = Letter.save

    def die_at_the_second(letter):
        if len(inbox.messages) == 2:
            raise SystemExit
        save(letter)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Letter, "save", die_at_the_second)
        command("send_digests", "--now")
    first, in_flight = (mail["To"] for mail in inbox.take_all())
    assert set(digests(inbox)) == {"a@x.org", "b@x.org", "c@x.org"} - {first} > {in_flight}


def test_the_owner_sees_sends_clicks_and_unsubscribes(owner, inbox, post, client):
    upload(owner, THREE)
    sent = digests(inbox, "--now")
    assert "<img" not in sent["a@x.org"].get_body(["html"]).get_content()
    link = re.search(r"http\S+/posts/\S+", text_of(sent["a@x.org"]))[0]
    for _ in range(2):
        assert client.get(link).url == "/posts/hello/?utm_source=digest&utm_medium=email"
    one_click(sent["b@x.org"])
    report = owner.get("subscribers/report/").json()
    totals = [
        sum(week[name] for week in report["weeks"]) for name in ("sent", "clicked", "unsubscribed")
    ]
    assert (report["subscribed"], totals) == (2, [3, 1, 1])
    assert "(33%)" in signed_in(owner.user).get("/settings/subscribers/").text
