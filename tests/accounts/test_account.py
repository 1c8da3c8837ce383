import pytest
from rest_framework.authtoken.models import Token

from tests.factories import PASSWORD, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "a different long phrase"
CHANGE = {"old_password": PASSWORD, "new_password": NEW_PASSWORD, "password_again": NEW_PASSWORD}


def test_profile():
    user = make_user()
    client = signed_in(user)
    details = {"nickname": "小满🌾", "email": "me@blog.example", "phone": "+86 139 0000 1111"}
    more = {"bio": "a\r\n" * 250, "website": "blog.example", "current_password": PASSWORD}
    client.post("/me/profile/", details | more)
    user.refresh_from_db()
    assert {name: getattr(user, name) for name in details} == details
    assert (len(user.bio), user.website) == (499, "https://blog.example")
    assert 'value="me@blog.example"' in client.get("/me/profile/").text


@pytest.mark.parametrize(
    "bad", [{"phone": "call me"}, {"website": "javascript:x()"}, {"email": "x"}, {"bio": "x" * 501}]
)
def test_a_refused_profile_keeps_the_text_and_stores_nothing(bad):
    user = make_user()
    text = signed_in(user).post("/me/profile/", {"nickname": "Typed", **bad}).text
    assert f'id="id_{next(iter(bad))}_error"' in text
    assert text.count("Typed") == 1
    user.refresh_from_db()
    assert user.nickname == ""


def test_a_new_password_signs_out_only_other_devices():
    user = make_user()
    here, elsewhere = signed_in(user), signed_in(user)
    assert "Password changed." in here.post("/me/password/", CHANGE, follow=True).text
    assert elsewhere.get("/me/").status_code == 302
    user.refresh_from_db()
    assert user.check_password(NEW_PASSWORD)


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"old_password": "wrong"}, "not your current password"),
        ({"password_again": "other"}, "The two passwords differ."),
        ({"new_password": "short", "password_again": "short"}, "too short"),
    ],
)
def test_a_refused_password_changes_nothing(change, error):
    user = make_user()
    assert error in signed_in(user).post("/me/password/", CHANGE | change).text
    user.refresh_from_db()
    assert user.check_password(PASSWORD)


def test_token():
    client = signed_in(make_user())
    assert "You have no token." in client.get("/me/token/").text
    page = client.post("/me/token/create/", follow=True)
    assert Token.objects.get().key in page.text
    assert "no-store" in page["Cache-Control"]
    client.post("/me/token/revoke/")
    assert not Token.objects.exists()
