"""With a mail server, an address counts once it is confirmed."""

import re
from datetime import timedelta

import time_machine
from django.test import Client
from django.utils import timezone

from blogrec.accounts.actions import change_password
from tests.factories import PASSWORD, make_user
from tests.pages import signed_in

NEW = "new@example.org"


def token_in(message):
    return re.search(r"http://testserver/confirm-email/(\S+)/", message.get_content())[1]


def change(client, address=NEW):
    return client.patch("me/", {"email": address, "current_password": PASSWORD})


def resets(guest, inbox, address):
    """The accounts for which asking brings a link."""
    guest.post("auth/reset/", {"email": address})
    return [re.search(r"password of (\S+)", each.get_content())[1] for each in inbox.take_all()]


def test_others_who_enter_an_address_first_take_nothing_from_its_owner(inbox, guest, client):
    for number in range(10):
        guest.post("auth/register/", {"username": f"u{number}", "password": PASSWORD, "email": NEW})
    assert len(inbox.take_all()) == 10
    fields = {"username": "owner", "password": PASSWORD, "password_again": PASSWORD, "email": NEW}
    client.post("/register/", fields)
    link = f"/confirm-email/{token_in(inbox.take())}/"
    assert NEW in client.get("/me/profile/").text

    phone = Client()
    assert "account owner will go to" in phone.get(link, follow=True).text
    assert resets(guest, inbox, NEW) == []
    assert "is confirmed" in phone.post("/confirm-email/", follow=True).text
    assert resets(guest, inbox, NEW) == ["owner"]
    assert phone.get(link, follow=True).status_code == 400


def test_addresses_stored_without_confirmation_all_keep_working(inbox, guest):
    names = [make_user(f"u{number}", email=NEW).username for number in range(12)]
    assert sorted(resets(guest, inbox, NEW)) == sorted(names)


def test_the_old_address_counts_until_the_new_one_is_confirmed(ann, inbox, guest, api):
    answer = change(api(ann)).json()
    assert (answer["email"], answer["unconfirmed_email"]) == ("ann@example.org", NEW)
    token = token_in(inbox.take())
    assert (resets(guest, inbox, NEW), resets(guest, inbox, ann.email)) == ([], ["ann"])
    with time_machine.travel(timezone.now() + timedelta(days=4)):
        assert guest.post("auth/email/confirm/", {"token": token}).status_code == 400
    for sent, status in [(token[1:], 400), (token, 204), (token, 400)]:
        assert guest.post("auth/email/confirm/", {"token": sent}).status_code == status
    assert api(ann).get("me/").json()["email"] == NEW


def test_a_link_dies_with_another_address_a_cancel_or_a_new_password(ann, inbox, guest, api):
    for number, end in enumerate(
        [
            lambda: change(api(ann), "other@example.org"),
            lambda: signed_in(ann).post("/me/email/", {"cancel": ""}),
            lambda: change_password(ann, PASSWORD, "a brand new phrase"),
        ]
    ):
        change(api(ann), f"new{number}@example.org")
        token = token_in(inbox.take_all()[-1])
        end()
        assert guest.post("auth/email/confirm/", {"token": token}).status_code == 400


def test_an_account_cannot_flood_mailboxes(ann, inbox, api):
    change(api(ann))
    api(ann).post("me/email/")
    assert len(inbox.take_all()) == 1
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        api(ann).post("me/email/")
        statuses = [change(api(ann), f"{n}@example.org").status_code for n in range(4)]
        assert (statuses, len(inbox.take_all())) == ([200, 200, 200, 400], 4)
    assert api(ann).get("me/").json()["unconfirmed_email"] == "2@example.org"
