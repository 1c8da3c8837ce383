import pytest

from tests.factories import PASSWORD, favorite, make_post

NEW_PASSWORD = " another long phrase "


@pytest.mark.parametrize("path", ["me/", "me/posts/", "me/favorites/"])
def test_guests_have_no_space(guest, path):
    assert guest.get(path).status_code == 401


def test_contact_details_stay_private(member, guest):
    changes = {"nickname": "M", "bio": "Hi", "email": "m@example.org", "phone": "+86 139 0000"}
    ignored = {"username": "root", "is_staff": True}
    member.patch("me/", changes | ignored | {"current_password": PASSWORD})
    unchanged = {"username": "member", "is_staff": False}
    assert member.get("me/").json().items() >= (changes | unchanged).items()
    profile = guest.get("users/member/").json()
    assert profile["bio"] == "Hi"
    assert not {"email", "phone"} & profile.keys()


def test_bad_profile_change_is_not_half_applied(member):
    assert list(member.patch("me/", {"bio": "Hi", "phone": "call me"}).json()) == ["phone"]
    assert member.get("me/").json()["bio"] == ""


def test_password_change_keeps_only_the_current_session(member, api):
    current, other = api(), api()
    for browser in [other, current]:
        session = browser.post("auth/session/", {"username": "member", "password": PASSWORD})
    current.credentials(HTTP_X_CSRFTOKEN=session.json()["csrf_token"])
    change = {"old_password": PASSWORD, "new_password": NEW_PASSWORD}
    refused = current.post("me/password/", change | {"old_password": "wrong"})
    assert list(refused.json()) == ["old_password"]
    assert current.post("me/password/", change).status_code == 204
    assert [c.get("me/").status_code for c in [current, other, member]] == [200, 401, 401]
    renewed = api().post("auth/token/", {"username": "member", "password": NEW_PASSWORD})
    assert renewed.status_code == 200


def test_own_posts_and_favorites(member):
    theirs = make_post("Theirs")
    public = make_post("Public", author=member.user)
    make_post("Draft", author=member.user, status="draft")
    favorite(member.user, public, theirs)
    assert member.listed("me/posts/") == ["Draft", "Public"]
    assert member.listed("me/posts/?status=draft") == ["Draft"]
    assert member.listed("me/favorites/") == ["Theirs", "Public"]
