from datetime import timedelta

import time_machine
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.moderation.models import Invitation
from tests.factories import PASSWORD
from tests.pages import signed_in

NEW = {"username": "new", "password": PASSWORD, "password_again": PASSWORD}


def test_closed_registration_lets_nobody_in(moderator, client, guest, api):
    code = api(moderator).post("moderation/invitations/").json()["code"]
    signed_in(moderator).post("/moderation/registration/", {"mode": "closed"})
    assert "Registration is closed" in client.get("/register/").text
    assert client.post("/register/", NEW | {"invitation": code}).status_code == 403
    assert guest.post("auth/register/", NEW | {"invitation": code}).status_code == 403
    assert User.objects.count() == 1
    assert api(moderator).listed("moderation/log/", "action") == ["registration", "invite"]


def test_an_invitation_admits_one_person(moderator, client, guest, api):
    api(moderator).put("moderation/registration/", {"registration": "invite"})
    page = signed_in(moderator).post("/moderation/invitations/", {"note": "Lin"}, follow=True)
    invitation = Invitation.objects.get()
    assert invitation.get_absolute_url() in page.text
    assert f'value="{invitation.code}"' in client.get(invitation.get_absolute_url()).text
    assert list(guest.post("auth/register/", NEW).json()) == ["invitation"]
    invited = NEW | {"invitation": invitation.code}
    assert "already exists" in client.post("/register/", invited | {"username": "mod"}).text
    assert client.post("/register/", invited).status_code == 302
    assert Invitation.objects.get().used_by.username == "new"
    User.objects.get(username="new").delete()
    assert list(guest.post("auth/register/", invited).json()) == ["invitation"]


def test_revoked_and_expired_invitations_admit_nobody(moderator, guest, api):
    staff = api(moderator)
    staff.put("moderation/registration/", {"registration": "invite"})
    revoked, kept = (staff.post("moderation/invitations/").json() for _ in range(2))
    staff.delete(f"moderation/invitations/{revoked['id']}/")
    for invitation, days, status in [(revoked, 0, 400), (kept, 15, 400), (kept, 13, 201)]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            fields = NEW | {"invitation": invitation["code"]}
            assert guest.post("auth/register/", fields).status_code == status


def test_a_dead_end_is_said_at_once(moderator, client, guest, api):
    for mode in ("open", "closed", "invite"):
        api(moderator).put("moderation/registration/", {"registration": mode})
        assert ("Create an account" in client.get("/sign-in/").text) == (mode == "open")
    invitation = api(moderator).post("moderation/invitations/").json()
    guest.post("auth/register/", NEW | {"invitation": invitation["code"]})
    page = client.get(invitation["url"]).text
    assert "used or expired" in page and 'name="username"' not in page
