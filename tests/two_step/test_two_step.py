import base64
import hmac
import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.accounts.passwords import password_link
from blogrec.two_step import actions
from tests.factories import PASSWORD, command, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db
LOGIN = {"username": "boss", "password": PASSWORD}


def app_code(secret, steps=0):
    """RFC 6238, worked out apart from the library."""
    step = int(timezone.now().timestamp()) // 30 + steps
    digest = hmac.digest(base64.b32decode(secret), step.to_bytes(8), "sha1")
    return f"{int.from_bytes(digest[digest[-1] & 15 :][:4]) % 2**31 % 10**6:06}"


def is_in(client):
    return client.get("/me/").status_code == 200


@pytest.fixture(autouse=True)
def clock(time_machine, settings):
    settings.RATELIMIT_ENABLE = False
    time_machine.move_to("2030-01-01 00:00:10+00:00", tick=False)
    return lambda **span: time_machine.shift(timedelta(**span))


@pytest.fixture
def boss(clock, monkeypatch):
    monkeypatch.setattr("pyotp.random_base32", lambda: "GEZDGNBVGY3TQOJQ" * 2)
    user = make_user("boss", is_staff=True, is_superuser=True)
    user.begun = actions.begin(user)
    user.secret = user.begun.secret
    user.codes = actions.turn_on(user, PASSWORD, app_code(user.secret))
    clock(minutes=5)
    return user


def test_turning_it_on_takes_the_password_and_a_code_and_ends_other_ways_in(api):
    user = make_user("boss", is_staff=True)
    here, elsewhere, script = signed_in(user), signed_in(user), api(user)
    page = here.post("/me/two-step/", {"begin": ""}, follow=True)
    secret = re.search(r'id="key">(\w+)', page.text)[1]
    assert f"otpauth://totp/blogrec:boss?secret={secret}" in page.text
    assert "no-store" in page["Cache-Control"]
    assert secret not in elsewhere.get("/me/two-step/set-up/", follow=True).text
    right = {"password": PASSWORD, "code": app_code(secret)}
    for wrong in ({"password": "other"}, {"code": "abcdef"}):
        here.post("/me/two-step/set-up/", right | wrong)
        assert api().post("auth/token/", LOGIN).status_code == 200
    page = here.post("/me/two-step/set-up/", right)
    codes = re.findall(r"<li><code>(.*?)<", page.text)
    assert len(set(codes)) == 10
    assert (is_in(here), is_in(elsewhere), script.get("me/").status_code) == (True, False, 401)
    assert secret not in here.get("/me/two-step/set-up/", follow=True).text

    # It outlasts the role, and can still be turned off.
    User.objects.update(is_staff=False)
    assert api().post("auth/token/", LOGIN).status_code == 400
    here.post("/me/two-step/", {"password": PASSWORD, "code": codes[0], "turn_off": ""})
    assert api().post("auth/token/", LOGIN).status_code == 200


@pytest.mark.parametrize("way", ["/sign-in/", "/admin/login/", "link"])
def test_no_page_signs_in_without_the_code(boss, client, way):
    if way == "link":
        client.get(password_link(boss, ""))
        chosen = dict.fromkeys(["new_password", "password_again"], "another long phrase")
        asked = client.post("/reset/choose/", chosen)
    else:
        asked = client.post(way, LOGIN | {"next": "/admin/"})
    assert asked.url.startswith("/sign-in/code/")
    client.post(asked.url, {"code": app_code(boss.secret, -2)})
    assert not is_in(client)
    Client().post(asked.url, {"code": app_code(boss.secret)})
    done = client.post(asked.url, {"code": app_code(boss.secret)})
    assert is_in(client)
    assert (done.url == "/admin/") == (way != "link")


def test_a_given_password_counts_for_ten_minutes_and_until_it_changes(boss, client, clock):
    for lapse in (lambda: clock(minutes=11), lambda: User.objects.update(password="changed")):
        client.post("/sign-in/", LOGIN)
        lapse()
        client.post("/sign-in/code/", {"code": boss.codes[0]})
        assert not is_in(client)


@pytest.mark.parametrize("route", ["auth/token/", "auth/session/"])
def test_the_api_takes_each_code_once(boss, api, route):
    def answer(code, **changes):
        return api().post(route, LOGIN | {"code": code} | changes).status_code

    unasked = api()
    assert "code" in unasked.post(route, LOGIN).text
    assert unasked.get("me/").status_code == 401
    code = app_code(boss.secret)
    assert answer(code, password="wrong") == 400
    wide = "".join(chr(ord(digit) + 0xFEE0) for digit in code)
    assert [answer(f"{wide[:3]} {wide[3:]}"), answer(code)] == [200, 400]
    assert [answer(app_code(boss.secret, steps)) for steps in (-1, 2, 1)] == [400, 400, 200]
    assert [answer(boss.codes[0].upper()), answer(boss.codes[0])] == [200, 400]


def test_wrong_codes_bring_waits_that_double_up_to_an_hour(boss, guest, clock):
    def answer(code):
        return guest.post("auth/token/", LOGIN | {"code": code}).text

    for _ in range(4):
        assert "wrong, or" in answer("000000")
    for minutes in (1, 2, 4, 8, 16, 32, 60, 60):
        assert "wrong, or" in answer("000000")
        assert f"in {minutes} min" in answer(app_code(boss.secret))
        clock(minutes=minutes)
    assert "token" in answer(app_code(boss.secret))
    assert "wrong, or" in answer("000000")
    assert "token" in answer(boss.codes[0])


def test_it_is_managed_through_the_api(boss, api, member):
    calls, proof = api(boss), {"password": PASSWORD, "code": boss.codes[0]}
    assert member.post("me/two-step/").status_code == 403
    assert calls.post("me/two-step/").status_code == 400
    new = calls.post("me/two-step/recovery-codes/", proof).json()["recovery_codes"]
    assert calls.get("me/two-step/").json() == {"is_on": True, "recovery_codes_left": 10}
    for code, status in [(boss.codes[1], 400), (new[0], 204)]:
        assert calls.post("me/two-step/off/", proof | {"code": code}).status_code == status
    secret = calls.post("me/two-step/").json()["secret"]
    assert calls.post("me/two-step/on/", proof | {"code": app_code(secret)}).status_code == 200
    assert calls.get("me/").status_code == 401


def test_secrets_are_in_neither_the_admin_site_nor_the_download(boss):
    boss.begun.refresh_from_db()
    archive = zipfile.ZipFile(io.BytesIO(signed_in(boss).post("/me/data/download/").getvalue()))
    shown = "".join(archive.read(name).decode() for name in archive.namelist())
    assert "confirmed_at" in shown
    for page in ("", f"{boss.begun.pk}/change/"):
        shown += signed_in(boss).get(f"/admin/two_step/authenticator/{page}").text
    assert "Wrong codes in a row" in shown
    assert not [each for each in (boss.secret, *boss.begun.recovery_hashes) if each in shown]


def test_an_operator_turns_it_off(boss, client):
    assert "password alone" in command("turn_off_two_step", "BOSS")
    client.post("/sign-in/", LOGIN)
    assert is_in(client)
    for name in ("boss", "nobody"):
        with pytest.raises(CommandError, match=name):
            command("turn_off_two_step", name)
