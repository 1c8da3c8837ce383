"""A name typed in another case or width finds its owner."""

import zipfile
from urllib.parse import quote

import pytest

from blogrec.blog.models import Post
from blogrec.friends.queries import asked_by
from tests.factories import PASSWORD, command, make_post, make_user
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


@pytest.mark.parametrize(("name", "typed"), [("bob", "Bob"), ("Émile.Ж", "éMILE.ж")])
def test_search_moderation_and_the_admin_site_find_the_person(moderator, client, api, name, typed):
    person = make_user(name)
    make_post("His tomatoes", author=person)
    make_post("Other tomatoes")
    command("run_job", "search-index")
    assert api(moderator).listed(f"search/?q=tomatoes&author={quote(typed)}") == ["His tomatoes"]
    groups = client.get("/search/", {"q": "tomatoes", "author": typed}).context["groups"]
    assert [link["choice"].value for one in groups for link in one["links"] if link["is_set"]] == [
        name
    ]
    assert api(moderator).listed(f"moderation/accounts/?q={quote(typed)}", "username") == [name]
    account = f"/api/v1/moderation/accounts/{quote(typed)}"
    assert api(moderator).post(f"{account}/password-link/").status_code == 200
    assert api(moderator).post(f"{account}/decision/", {"action": "suspend"}).status_code == 200
    person.refresh_from_db()
    assert not person.is_active

    make_user(f"{name}2", is_staff=True)
    login = {"username": f"{typed}2", "password": PASSWORD}
    assert client.post("/admin/login/", login).status_code == 302


def test_commands_find_the_person(ann, bob, tmp_path):
    posts = tmp_path / "posts.jsonl"
    posts.write_text(
        '{"id": "a", "title": "A", "text": "One"}\n'
        '{"id": "b", "title": "B", "text": "Two", "author": "old"}\n'
    )
    command("import_posts", posts, "--author", "Bob", "--map", "old=ANN")
    assert {post.title: post.author for post in Post.objects.all()} == {"A": bob, "B": ann}
    command("export_posts", tmp_path / "his.zip", "--user", "Bob")
    with zipfile.ZipFile(tmp_path / "his.zip") as archive:
        assert sum(name.endswith(".md") for name in archive.namelist()) == 1
    assert command("recommend", "--user", "Bob").splitlines()[1].startswith("bob,b,")

    (tmp_path / "friends.txt").write_text("ann bob cat\n")
    command("import_friends", tmp_path / "friends.txt")
    command("run_job", "friends")
    assert command("suggest_friends", "--user", "Bob").splitlines()[1:] == ["bob,cat,1"]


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
