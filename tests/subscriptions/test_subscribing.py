from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from analytics.redaction import redacted
from tests.factories import make_post
from tests.pages import signed_in
from tests.subscriptions.reading import digests, one_click, text_of, token_in, upload


def states(owner):
    return {
        row["email"]: row["is_subscribed"] for row in owner.get("subscribers/").json()["results"]
    }


def test_double_opt_in_and_leaving(guest, owner, inbox, client, post):
    first = guest.post("subscriptions/", {"email": "Eve@Example.org"}, HTTP_ACCEPT_LANGUAGE="zh-CN")
    mail = inbox.take()
    assert (mail["To"], mail["Subject"]) == ("eve@example.org", "确认订阅")
    token = token_in(mail)
    assert "eve@example.org" in client.get("/subscribe/confirm/", {"token": token}).text
    assert digests(inbox, "--now") == {}
    assert guest.post("subscriptions/confirm/", {"token": token}).status_code == 204
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        again = guest.post("subscriptions/", {"email": "eve@example.org"})
    assert (again.status_code, again.content) == (first.status_code, first.content) == (202, b"")
    (digest,) = digests(inbox, "--now").values()
    assert digest["Subject"].endswith("周报：Hello")
    links = [word for word in (text_of(mail) + text_of(digest)).split() if "token=" in word]
    assert [redacted(link, "")[0].rpartition("?")[2] for link in links] == ["token=-"] * 3
    assert client.get(links[-1]).status_code == 200
    assert client.post(links[-1] + "x").status_code == 400
    assert states(owner) == {"eve@example.org": True}
    one_click(digest)
    assert guest.post("subscriptions/confirm/", {"token": token}).status_code == 400
    make_post("Another")
    assert digests(inbox, "--now") == {}


def test_the_form_cannot_flood_a_mailbox(db, client, inbox):
    start, counts = timezone.now(), []
    for hours in (0, 1, 2, 3, 48, 170):
        with time_machine.travel(start + timedelta(hours=hours)):
            for name in ("eve", "EVE", "eve+1", "e.ve"):
                assert client.post("/subscribe/", {"email": f"{name}@a.org"}).status_code == 302
            counts.append(len(inbox.take_all()))
    assert counts == [1, 1, 1, 0, 0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "id,email,name,subscribed_to_emails,deleted_at\n1,a@x.org,A,true,\n2,b@x.org,B,false,\n",
        "email,active_subscription,plan,email_disabled\na@x.org,false,,false\nb@x.org,true,,true\n",
        "Email Address,First Name,UNSUB_TIME\nA@x.org,A,\nb@x.org,B,2024-01-01 10:00:00\n",
        "\ufeffList\r\n\r\nStatus;E-mail\r\n;b@x.org\r\nCleaned;B@x.org\r\nsubscribed; a@x.org",
    ],
)
def test_other_services_exports(owner, text):
    assert upload(owner, text).json() == {"added": 1, "already_subscribed": 0, "unsubscribed": 1}
    assert states(owner) == {"a@x.org": True, "b@x.org": False}


def test_no_import_brings_back_someone_who_left(owner, inbox, post):
    everyone = "email\na@x.org\nb@x.org\nc@x.org\n=d@x.org\n"
    assert "line 6" in upload(owner, everyone + "nonsense\n").json()["file"][0]
    assert states(owner) == {}
    upload(owner, everyone)
    one_click(digests(inbox, "--now")["a@x.org"])
    upload(owner, "Email Address\nb@x.org\n", "unsubscribed_members_export_1.csv")
    (erased,) = owner.listed("subscribers/?q=C@", "id")
    owner.delete(f"subscribers/{erased}/")
    assert upload(owner, everyone).json() == {
        "added": 0,
        "already_subscribed": 1,
        "unsubscribed": 3,
    }
    exported = owner.get("subscribers/export/").text
    assert "'=d@x.org,true" in exported
    upload(owner, exported)
    assert states(owner) == {"a@x.org": False, "b@x.org": False, "=d@x.org": True}


def test_without_a_mail_server_only_the_owner_hears_of_it(owner, guest, ann):
    reader = signed_in(ann)
    assert "/subscribe/" not in reader.get("/").text
    assert "/me/mail/" not in reader.get("/me/profile/").text
    assert {reader.get(url).status_code for url in ("/subscribe/", "/me/mail/")} == {404}
    assert guest.post("subscriptions/", {"email": "a@x.org"}).status_code == 404
    assert "BLOGREC_SMTP_HOST" in signed_in(owner.user).get("/settings/subscribers/").text
