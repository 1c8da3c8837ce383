import pytest

from tests.factories import PASSWORD, make_user

CREDENTIALS = {"username": "reader", "password": PASSWORD}


def test_register_get_a_token_and_revoke_it(guest):
    account = guest.post("auth/register/", CREDENTIALS | {"nickname": "小读", "is_staff": True})
    assert account.status_code == 201
    assert "password" not in account.json()
    guest.credentials(HTTP_AUTHORIZATION="Token stale")
    token = guest.post("auth/token/", CREDENTIALS).json()["token"]
    guest.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    assert guest.get("me/").json().items() >= {"display_name": "小读", "is_staff": False}.items()
    assert guest.delete("auth/token/").status_code == 204
    assert guest.get("me/").status_code == 401


@pytest.mark.parametrize(
    "fault", [{"username": "TAKEN"}, {"username": "a/b"}, {"password": "123"}, {"email": "x"}]
)
def test_registration_names_the_bad_field(guest, fault):
    make_user("taken")
    response = guest.post("auth/register/", CREDENTIALS | fault)
    assert (response.status_code, response.json().keys()) == (400, fault.keys())


@pytest.mark.parametrize("kind", ["token", "session"])
@pytest.mark.parametrize(("is_active", "password"), [(True, "wrong"), (False, PASSWORD)])
def test_sign_in_is_refused(guest, kind, is_active, password):
    make_user(is_active=is_active)
    response = guest.post(f"auth/{kind}/", CREDENTIALS | {"password": password})
    assert (response.status_code, list(response.json())) == (400, ["non_field_errors"])
    assert guest.get("me/").status_code == 401


def test_session_writes_need_the_csrf_token(guest):
    make_user()
    headers = {"X-CSRFToken": guest.post("auth/session/", CREDENTIALS).json()["csrf_token"]}
    assert guest.patch("me/", {"bio": "Hi"}).status_code == 403
    assert guest.patch("me/", {"bio": "Hi"}, headers=headers).json()["bio"] == "Hi"
    assert guest.delete("auth/session/", headers=headers).status_code == 204
    assert guest.get("me/").status_code == 401
