"""Mail goes to a real SMTP server on loopback."""

import re
from datetime import timedelta

import time_machine
from django.test import Client
from django.utils import timezone

from blogrec.accounts.models import User
from tests.factories import make_user
from tests.pages import signed_in

NEW = dict.fromkeys(["new_password", "password_again"], "a brand new phrase")


def link_in(text):
    return re.search(r"http://testserver/reset/[\w-]+/[\w-]+/", text)[0]


def choose(link):
    client = Client()
    client.get(link)
    return client, client.post("/reset/choose/", NEW)


def test_a_mailed_link_works_once_and_ends_other_sessions(ann, inbox, client, api):
    session, token = signed_in(ann), api(ann)
    client.post("/reset/", {"email": "ANN@example.org"}, headers={"Accept-Language": "zh-CN"})
    message = inbox.take()
    assert (message["To"], message["Subject"]) == ("ann@example.org", "重置密码")
    link = link_in(message.get_content())
    assert client.get(link).url == "/reset/choose/"
    assert "too common" in client.post("/reset/choose/", dict.fromkeys(NEW, "password")).text
    browser, _ = choose(link)
    assert "@ann" in browser.get("/me/").text
    assert User.objects.get(pk=ann.pk).check_password(NEW["new_password"])
    assert (session.get("/me/").status_code, token.get("me/").status_code) == (302, 401)
    assert choose(link)[1].status_code == client.post("/reset/choose/", NEW).status_code == 400


def test_asking_reveals_nothing_and_cannot_flood_a_mailbox(ann, inbox, guest):
    make_user("suspended", email="suspended@example.org", is_active=False)
    User.objects.create_user("imported", "imported@example.org")
    for name in ["nobody", "suspended", "imported", "ann", "ann"]:
        assert guest.post("auth/reset/", {"email": f"{name}@example.org"}).status_code == 202
    message = inbox.take()
    assert message["To"] == "ann@example.org"
    uid, token = link_in(message.get_content()).split("/")[-3:-1]
    for fields, status in [({"uid": "!"}, 400), ({"token": "a-b"}, 400), ({}, 204), ({}, 400)]:
        sent = NEW | {"uid": uid, "token": token} | fields
        assert guest.post("auth/reset/confirm/", sent).status_code == status


def test_with_no_mail_server_staff_issue_the_link(ann, moderator, client, guest, api):
    assert "Ask its staff" in client.get("/reset/").text
    assert guest.post("auth/reset/", {"email": ann.email}).status_code == 400
    link = link_in(signed_in(moderator).post(f"/moderation/account/{ann.pk}/password-link/").text)
    with time_machine.travel(timezone.now() + timedelta(days=4)):
        assert choose(link)[1].status_code == 400
    assert choose(link)[1].status_code == 302
    assert api(moderator).listed("moderation/log/", "action") == ["password_link"]


def test_an_imported_author_is_invited_from_the_admin_site(db, inbox):
    author = User.objects.create_user("Old Name", "old@example.org")
    unreachable = User.objects.create_user("no address")
    boss = signed_in(make_user("boss", is_staff=True, is_superuser=True))
    selection = {"action": "issue_links", "_selected_action": [author.pk, unreachable.pk]}
    page = boss.post("/admin/accounts/user/", selection, follow=True).text
    mailed = inbox.take().get_content()
    assert "your username is Old Name" in mailed
    for name, link in [("Old Name", link_in(mailed)), ("no address", link_in(page))]:
        choose(link)
        assert Client().login(username=name, password=NEW["new_password"])


def test_staff_learn_when_mail_fails_and_still_get_the_link(ann, moderator, inbox, api):
    inbox.answer = "554 Mailbox full"
    link = api(moderator).post("moderation/accounts/ann/password-link/", {"mail": True}).json()
    assert link["sent_to"] == "" and "Mailbox full" in link["mail_error"]
    assert choose(link["url"])[1].status_code == 302
