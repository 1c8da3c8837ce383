"""What holds on every page."""

import re

import pytest

from tests.factories import make_post
from tests.pages import signed_in

pytestmark = pytest.mark.django_db


def test_the_language_follows_the_browser_until_it_is_chosen(client):
    chinese = {"Accept-Language": "zh-CN"}
    assert "<h1>最新</h1>" in client.get("/", headers=chinese).text
    assert client.post("/language/", {"language": "en", "next": "/hot/"}).url == "/hot/"
    assert "<h1>Latest</h1>" in client.get("/", headers=chinese).text


@pytest.mark.parametrize("language", ["en", "zh-hans"])
@pytest.mark.parametrize("as_author", [False, True])
def test_every_link_works_and_nothing_is_inline_or_remote(client, language, as_author):
    post = make_post("你好 🎉", category="美食", tags=["C#"])
    if as_author:
        make_post("Draft", status="draft", category="Plans", tags=["private"])
        client = signed_in(post.author)
    seen, waiting = set(), {"/"}
    while waiting:
        seen.add(url := waiting.pop())
        if url.startswith("/static/"):
            assert "immutable" in client.head(url)["Cache-Control"], url
            continue
        page = client.get(url, headers={"Accept-Language": language}, follow=True)
        assert page.status_code == 200, url
        if url.endswith(".xml") or url.startswith("/api/"):
            continue
        assert f'<html lang="{language}">' in page.text
        assert page.text.count("<h1") == 1, url
        assert not re.search(r"<script(?! src)|<style| style=| on\w+=|\{[{%#]", page.text), url
        links = set(re.findall(r'(?:href|src)="([^"?#]+)', page.text))
        links = {link.removeprefix("http://testserver") for link in links}
        assert all(link.startswith("/") for link in links), url
        waiting |= links - seen
    assert {"/topics/", "/me/token/" if as_author else "/register/"} <= seen
