import pytest

from analytics.redaction import redacted
from blogrec.accounts.models import User
from blogrec.first_start.actions import new_token
from tests.factories import PASSWORD, command, make_user

pytestmark = pytest.mark.django_db

FIELDS = {"username": "boss", "password": PASSWORD, "password_again": PASSWORD, "name": "茶馆"}
FIELDS |= {"language": "zh-hans", "registration": "invite"}


def test_the_link_makes_one_owner(client, guest):
    make_user("early")
    assert "Open the set-up link" in client.get("/").text
    replaced, link = (f"/setup/?token={new_token()}" for _ in range(2))
    for dead in (replaced, "/setup/", "/setup/?token=茶"):
        assert client.get(dead).status_code == client.post(dead, FIELDS).status_code == 400
    page = client.get(link)
    assert "tracker.js" not in page.text and page["Referrer-Policy"] == "strict-origin"
    assert redacted(f"http://a.example{link}", "")[0] == "http://a.example/setup/?token=-"
    assert "already exists" in client.post(link, FIELDS | {"username": "Early"}).text
    assert guest.get("site/").json()["name"] == "blogrec"

    home = client.post(link, FIELDS, follow=True).text
    assert "茶馆</title>" in home and '<html lang="zh-hans"' in home
    for step in ("/me/write/", "/me/import/", "/settings/"):
        assert f'href="{step}"' in home.partition("panel empty")[2]
        assert client.get(step).status_code == 200
    site = guest.get("site/").json()
    assert (site["registration"], site["new_accounts_may_publish"]) == ("invite", False)
    client.logout()
    assert "createsuperuser" not in client.get("/").text
    User.objects.all().delete()
    assert client.post(link, FIELDS).status_code == 400


def test_a_form_sent_to_the_api_keeps_the_defaults_that_it_leaves_out(client):
    fields = {"token": new_token(), "username": "owner", "password": PASSWORD}
    assert client.post("/api/v1/setup/", fields).json()["new_accounts_may_publish"] is True


def test_the_api_does_the_same_until_there_is_staff(guest):
    fields = FIELDS | {"token": new_token()}
    assert list(guest.post("setup/", fields | {"token": "guess"}).json()) == ["token"]
    assert list(guest.post("setup/", fields | {"password": "123"}).json()) == ["password"]
    command("createsuperuser", "--noinput", "--username=root")
    assert list(guest.post("setup/", fields).json()) == ["token"]
    User.objects.all().delete()
    assert guest.post("setup/", fields).json()["name"] == "茶馆"
    assert User.objects.get(is_staff=True, is_superuser=True).check_password(PASSWORD)
