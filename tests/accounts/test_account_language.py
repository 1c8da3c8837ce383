import io
import json
import re
from zipfile import ZipFile

import pytest
from django.test import Client

from blogrec.accounts.models import User
from tests.factories import PASSWORD, make_post, make_user
from tests.pages import queries, signed_in

pytestmark = pytest.mark.django_db
CHINESE_BROWSER = {"Accept-Language": "zh-CN"}


def language(client, url="/"):
    return re.search(r'<html lang="([\w-]+)"', client.get(url).text)[1]


def test_the_switch_holds_on_every_device_and_for_nobody_else():
    post, user = make_post(), make_user()
    laptop, phone = signed_in(user), Client()
    phone.post("/language/", {"language": "en"})
    assert language(laptop) == "en"
    assert laptop.post("/language/", {"language": "zh-hans", "next": "/hot/"}).url == "/hot/"
    phone.post("/sign-in/", {"username": "reader", "password": PASSWORD})
    for url in ["/", post.get_absolute_url(), "/me/", "/no-such-page/"]:
        assert language(phone, url) == "zh-hans"
        assert language(signed_in(post.author), url) == "en"
    assert phone.get("/")["Content-Language"] == "zh-hans"
    assert language(Client()) == "en"
    laptop.post("/sign-out/")
    assert language(laptop) == "zh-hans"


def test_the_switch_stores_only_the_sites_languages():
    client = signed_in(make_user(language="zh-hans"))
    client.post("/language/", {"language": "fr"})
    client.get("/language/?language=en")
    assert User.objects.get().language == "zh-hans"


def test_the_profile_sets_both_and_can_hand_back_to_the_browser():
    client = signed_in(make_user(), headers=CHINESE_BROWSER)
    fields = {"language": "en", "suggestion_language": "all"}
    saved = client.post("/me/profile/", fields, follow=True).text
    assert "Profile saved." in saved
    assert '<option value="en" selected>' in saved and '<option value="all" selected>' in saved
    with ZipFile(io.BytesIO(client.post("/api/v1/me/data/").getvalue())) as download:
        assert json.loads(download.read("data/account.json"))[0].items() >= fields.items()
    client.post("/me/profile/", {"language": "fr"})
    client.post("/me/profile/", {"bio": "Hello"})
    assert language(client) == "en"
    assert "Profile saved." not in client.post("/me/profile/", {"language": ""}, follow=True).text
    assert language(client) == "zh-hans"


def test_registration_keeps_the_language_in_use():
    fields = {"username": "new", "password": PASSWORD, "password_again": PASSWORD}
    Client(headers=CHINESE_BROWSER).post("/register/", fields)
    assert language(signed_in(User.objects.get())) == "zh-hans"


def test_mail_is_in_the_language_of_whoever_gets_it(settings, mailoutbox):
    settings.EMAIL_HOST = "localhost"
    make_user("ann", email="ann@example.org", language="zh-hans")
    staff = signed_in(make_user("root", is_staff=True, is_superuser=True))
    staff.post("/api/v1/moderation/accounts/ann/password-link/", {"mail": "true"})
    assert [message.subject for message in mailoutbox] == ["重置密码"]


def test_what_shows_no_interface_does_not_look_the_account_up():
    client = signed_in(make_user(language="zh-hans"))
    for url in ["/robots.txt", "/feed.xml"]:
        client.get(url)
        assert queries(client, url) == queries(Client(), url)
