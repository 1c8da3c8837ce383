"""Hashed addresses, compression and cache lives."""

import gzip
from urllib.parse import urljoin

import pytest
from django.templatetags.static import static

from blogrec.webkit import static_files

pytestmark = pytest.mark.django_db

FOR_GOOD, AN_HOUR = "public, max-age=31536000, immutable", "max-age=3600, public"


@pytest.fixture
def restart_with(settings, tmp_path):
    def forget():
        for kept in (static_files._folders, static_files._hash_of, static_files._address):
            kept.cache_clear()

    def restart(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        settings.STATICFILES_DIRS = [tmp_path]
        forget()

    yield restart
    forget()


def test_a_themes_file_changes_the_address_of_the_script_that_imports_it(client, restart_with):
    old, other = static("webkit/prose/main.js"), static("search/box.css")
    restart_with("webkit/prose/copy.js", "// mine")
    new = static("webkit/prose/main.js")
    assert new != old and static("search/box.css") == other
    imported = client.get(urljoin(new, "./copy.js"))
    assert (imported.getvalue(), imported["Cache-Control"]) == (b"// mine", FOR_GOOD)
    for url in (urljoin(old, "./copy.js"), "/static/webkit/prose/copy.js"):
        found = client.get(url)
        assert (found.getvalue(), found["Cache-Control"]) == (b"// mine", AN_HOUR)
    restart_with("我的 style.css", "a {}")
    assert client.get(static("我的 style.css"))["Cache-Control"] == FOR_GOOD
    for url in (static("absent.js"), "/static/x/webkit/site.js", urljoin(new, "."), "/static/"):
        assert client.get(url).status_code == 404


def test_text_is_compressed_for_those_who_ask(client, settings):
    url = "/static/dashboards/tracker.js"
    text = (settings.CODE_ROOT / f"analytics{url}").read_bytes()
    packed = client.get(url, headers={"Accept-Encoding": "br, gzip;q=0.5"})
    assert gzip.decompress(packed.content) == text
    assert (packed["Content-Encoding"], packed["Vary"]) == ("gzip", "Accept-Encoding")
    assert int(packed["Content-Length"]) == len(packed.content) < len(text)
    assert packed["Content-Type"].startswith("text/javascript")
    for refusal in ("", "identity", "gzip;q=0"):
        assert client.get(url, headers={"Accept-Encoding": refusal}).getvalue() == text
    asks = {"Accept-Encoding": "gzip"}
    assert client.get(url, headers=asks | {"If-None-Match": packed["ETag"]}).status_code == 304
    assert client.get(url, headers=asks | {"Range": "bytes=0-9"}).getvalue() == text[:10]
    assert client.post(url).status_code == 405


@pytest.mark.parametrize("url", ["/", "/feed.xml", "/api/v1/posts/"])
def test_pages_are_compressed_and_a_compressed_feed_is_still_unchanged(client, post, url):
    asks = {"Accept-Encoding": "gzip"}
    packed = client.get(url, headers=asks)
    assert post.title in gzip.decompress(packed.content).decode()
    if url == "/feed.xml":
        assert client.get(url, headers=asks | {"If-None-Match": packed["ETag"]}).status_code == 304
