"""A name typed in another case or width finds its owner."""

from urllib.parse import quote

import pytest

from blogrec.friends.queries import asked_by
from tests.factories import PASSWORD, make_post, make_user
from tests.pages import signed_in


@pytest.mark.parametrize("typed", ["Bob", "ＢＯＢ"])
def test_pages_and_api_find_the_person(ann, bob, client, api, typed):
    signed_in(ann).post("/friends/requests/new/", {"username": f"@{typed}"})
    assert list(asked_by(ann)) == [bob]
    make_post("His", author=bob)
    assert api(ann).listed(f"posts/?author={quote(typed)}") == ["His"]
    assert client.get(f"/@{typed}/").url == "/@bob/"
    assert api(ann).get(f"/api/v1/users/{typed}/").json()["username"] == "bob"
    assert client.post("/sign-in/", {"username": typed, "password": PASSWORD}).status_code == 302


def test_names_that_differ_only_in_case_need_their_own_spelling(bob, client):
    make_user("BOB")
    assert [client.get(f"/@{name}/").status_code for name in ("bob", "BOB", "Bob")] == [
        200,
        200,
        404,
    ]


def test_staff_search_ignores_case(moderator, api):
    make_user("Mc_Coy")
    make_user("McxCoy")
    assert api(moderator).listed("moderation/accounts/?q=mC_c", "username") == ["Mc_Coy"]
    boss = signed_in(make_user("boss", is_staff=True, is_superuser=True))
    assert "Mc_Coy" in boss.get("/admin/accounts/user/?q=COY").text
