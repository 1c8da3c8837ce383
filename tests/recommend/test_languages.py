import re

import pytest
from django.test import Client

from blogrec.blog.translations import link_translations
from tests.factories import like, make_user, read
from tests.recommend.blog import write_blog
from tests.recommend.lists import run, signed_in, similar, subjects, suggested, titles

pytestmark = pytest.mark.django_db


def languages(client, path="recommendations/"):
    return [row["language"] for row in suggested(client, path)]


def choose(client, language):
    change = {"suggestion_language": language}
    assert client.patch("/api/v1/me/", change, content_type="application/json").status_code == 200


@pytest.mark.parametrize("algorithm", ["default", "item-cf"])
def test_suggestions_follow_what_is_read_unless_the_reader_chooses(algorithm, client):
    blog = write_blog(4)
    for n in range(5):
        like(make_user(f"fan{n}"), *blog["tea"], blog["go"][0])
    run("--algorithm", algorithm)
    ann = signed_in(client)
    read(ann, blog["go"][0])
    assert languages(client) == ["en"] * 7 + ["zh-hans"] * 8
    read(ann, *blog["go"][1:3])
    assert languages(client) == ["en"] * 5
    assert set(languages(client, f"posts/{blog['go'][0].pk}/related/")) == {"en"}
    assert "zh-hans" in languages(client, f"posts/{blog['tea'][0].pk}/related/")

    choose(client, "all")
    assert len(languages(client)) == 13
    choose(client, "zh-hans")
    assert languages(client) == ["zh-hans"] * 8
    choose(client, "")
    read(ann, blog["music"][0])
    assert len(languages(client)) == 12


def test_with_no_history_the_account_or_the_open_post_sets_the_language(client):
    blog = write_blog()
    run()
    for subject, language in (("go", "en"), ("tea", "zh-hans")):
        page = Client().get(blog[subject][0].get_absolute_url()).text
        assert re.findall(r'<h3 class="post-title" lang="(.*?)"', page) == [language] * 10
    signed_in(client, language="en")
    assert languages(client) == ["en"] * 16 + ["zh-hans"] * 4


def test_a_translated_post_is_offered_once_and_not_after_it_was_read(client):
    blog = write_blog(6, subjects=["go", "tea"])
    for pair in zip(blog["go"][:2], blog["tea"][:2], strict=True):
        link_translations(pair)
    for n in range(12):
        like(make_user(f"fan{n}"), blog["go"][0], blog["tea"][0])
        like(make_user(f"other{n}"), *blog["go"][2:], *blog["tea"][2:])
    run()
    every = {post.title for posts in blog.values() for post in posts}
    assert set(titles(client)) == every - {"tea 0", "tea 1"}
    assert set(titles(Client(headers={"accept-language": "zh-hans"}))) == every - {"go 0", "go 1"}
    assert subjects(row["title"] for row in similar(client, blog["go"][0])) == {"go"}

    ann = signed_in(client)
    read(ann, blog["tea"][0])
    assert set(titles(client)) == every - {"tea 0", "go 0", "go 1"}
    choose(client, "en")
    assert set(titles(client)) == {f"go {n}" for n in range(1, 6)}
