"""A blog with no readers, and then with a few."""

import random

import pytest
from django.test import Client

from blogrec.behavior.models import Event
from blogrec.core.registry import JOBS
from tests.factories import PASSWORD, favorite, like, make_post, make_user, read
from tests.recommend.blog import write_blog
from tests.recommend.lists import run, signed_in, similar, subjects, suggested, titles

pytestmark = pytest.mark.django_db


def assert_on_subject(client, blog):
    for subject, posts in blog.items():
        for post in posts[::2]:
            rows = similar(client, post)
            assert [row["title"].split()[0] for row in rows] == [subject] * 5
            assert {row["reason"] for row in rows} == {"On a similar subject"}


def test_one_authors_posts_are_alike_by_subject_whatever_stray_readers_do(client):
    blog = write_blog(6)
    stranger = make_post("Taxes", body="The thing to know is that the return is due in April.")
    run()
    assert_on_subject(client, blog)
    assert similar(client, stranger) == []
    page = client.get(stranger.get_absolute_url()).text
    assert ("More like this" in page, page.count('<h3 class="post-title"')) == (False, 5)

    chance, every = random.Random(0), [post for posts in blog.values() for post in posts]
    for n in range(60):
        read(make_user(f"stray-{n}"), *chance.sample(every, chance.randint(1, 3)))
    for n in range(3):
        like(make_user(f"friend-{n}"), *every)
    run()
    assert_on_subject(Client(), blog)
    favorite(signed_in(client), *blog["go"][:3])
    assert subjects(titles(client)[:3]) == {"go"}


def test_many_readers_in_common_join_posts_that_share_no_word(client):
    blog = write_blog(5, subjects=["go", "bread"])
    for n in range(25):
        like(make_user(f"both-{n}"), blog["go"][0], blog["bread"][0])
        like(make_user(f"other-{n}"), *random.Random(n).sample(blog["go"][1:], 3))
    run()
    reasons = {row["title"]: row["reason"] for row in similar(client, blog["go"][0])}
    assert reasons.pop("bread 0") == "Popular with readers of this post"
    assert subjects(reasons) == {"go"}


def test_an_authors_share_gives_way_to_the_subject(client):
    authors = {name: make_user(f"on-{name}") for name in ("go", "bread")}
    blog = write_blog(14, authors, subjects=authors)
    run()
    favorite(signed_in(client), *blog["go"][:3])
    assert subjects(titles(client)[:10]) == {"go"}
    assert subjects(titles(Client())[:6]) == {"go", "bread"}


def test_what_someone_writes_steers_their_own_list(client):
    write_blog(subjects=["go", "bread"])
    make_post("Mine", author=signed_in(client), body="My sourdough loaf needs flour and an oven.")
    run()
    rows = suggested(client)[:5]
    assert subjects(row["title"] for row in rows) == {"bread"}
    assert rows[0]["reason"] == "Similar to “Mine”"


def test_authors_are_not_their_own_readers(client):
    author = make_user("author")
    first, second = (make_post(title, author=author) for title in ("First", "Second"))
    client.get(first.get_absolute_url())
    client.post("/sign-in/", {"username": "author", "password": PASSWORD})
    assert "0 readers" in client.get(second.get_absolute_url()).text
    assert not Event.objects.exists()
    run()
    rows = suggested(Client())
    assert {(row["reader_count"], row["reason"]) for row in rows} == {
        (0, "Waiting for its first readers")
    }


def test_meaning_joins_posts_that_share_no_word(real_model, client):
    write_blog(3)
    pork = make_post(
        "红烧肉的做法", body="五花肉切块，加酱油、冰糖和料酒，小火炖一个小时，配米饭吃。"
    )
    cat = make_post("My cat", body="The kitten wakes me at dawn, and purrs until she is fed.")
    stew = make_post(
        "Braised pork", body="Simmer pork belly in soy sauce and sugar; serve with rice."
    )
    run()
    assert similar(client, pork)[0]["id"] == stew.pk

    new = make_post("家里的小猫", body="小猫每天清晨把我叫醒，一直喵喵叫，直到吃上早饭。")
    JOBS["recommend"].refresh()
    assert cat.pk not in [row["id"] for row in similar(client, new)]
    JOBS["meaning"].refresh()
    JOBS["recommend"].refresh()
    assert similar(client, new)[0]["id"] == cat.pk
    favorite(signed_in(client, suggestion_language="all"), cat)
    first = suggested(client)[0]
    assert (first["id"], first["reason"]) == (new.pk, "Similar to “My cat”")
