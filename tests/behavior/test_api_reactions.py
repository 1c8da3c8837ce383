import pytest

from tests.factories import PASSWORD, make_post, make_user


@pytest.fixture
def post_url(db):
    return f"posts/{make_post().pk}/"


@pytest.mark.parametrize(("reaction", "flag"), [("like", "liked"), ("favorite", "favorited")])
def test_reactions_are_safe_to_repeat(member, guest, post_url, reaction, flag):
    for method, expected in [("post", 1), ("put", 1), ("delete", 0), ("delete", 0), ("put", 1)]:
        state = getattr(member, method)(f"{post_url}{reaction}/").json()
        assert (state[flag], state[f"{reaction}_count"]) == (bool(expected), expected)
    assert member.listed("posts/", flag) == [True]
    assert guest.listed("posts/", flag) == [False]


def test_guest_likes_by_cookie_but_cannot_favorite(guest, api, post_url):
    assert guest.post(post_url + "like/").json()["like_count"] == 1
    assert api().delete(post_url + "like/").json()["like_count"] == 1
    assert guest.get(post_url).json()["liked"]
    assert guest.delete(post_url + "like/").json()["like_count"] == 0
    assert guest.post(post_url + "favorite/").status_code == 401


def test_guest_without_cookies_undoes_by_key(api, post_url):
    headers = {"X-Guest-Key": api().post(post_url + "like/").json()["guest_key"]}
    assert api().post(post_url + "like/", headers=headers).json()["like_count"] == 1
    assert api().delete(post_url + "like/", headers=headers).json()["like_count"] == 0
    assert api().post(post_url + "like/", headers={"X-Guest-Key": "me"}).status_code == 400


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://testserver"}, 200),
    ],
)
def test_other_sites_cannot_like_or_sign_in_for_a_guest(guest, post_url, headers, status):
    credentials = {"username": make_user().username, "password": PASSWORD}
    assert guest.post(post_url + "like/", headers=headers).status_code == status
    assert guest.post("auth/session/", credentials, headers=headers).status_code == status
    assert guest.get(post_url).json()["like_count"] == (status == 200)


@pytest.mark.parametrize("kind", ["token", "session"])
@pytest.mark.parametrize("keeps_cookies", [True, False])
def test_guest_like_moves_to_the_account(guest, api, post_url, kind, keeps_cookies):
    user = make_user()
    for _ in range(3):
        key = guest.post(post_url + "like/").json()["guest_key"]
    caller, headers = (guest, {}) if keeps_cookies else (api(), {"X-Guest-Key": key})
    caller.post(f"auth/{kind}/", {"username": "reader", "password": PASSWORD}, headers=headers)
    post = api(user).get(post_url).json()
    assert (post["liked"], post["like_count"]) == (True, 1)
    assert api(user).delete(post_url + "like/").json()["like_count"] == 0
