from urllib.parse import quote

import pytest

from tests.factories import make_post, make_user


@pytest.mark.parametrize("name", ["ann.lee", "张 三", "a/b"])
def test_profile_counts_only_public_posts(guest, name):
    user = make_user(name)
    make_post(author=user)
    make_post(author=user, status="draft")
    profile = guest.get(f"users/{quote(name)}/").json()
    assert (profile["username"], profile["post_count"]) == (name, 1)


def test_deactivated_user_has_no_profile(guest):
    make_user("gone", is_active=False)
    assert guest.get("users/gone/").status_code == 404
