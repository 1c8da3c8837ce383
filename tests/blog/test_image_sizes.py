"""Images in widths that fit the screen."""

import io

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from blogrec.blog.actions import update_post
from blogrec.blog.models import Upload
from blogrec.blog.uploads import upload_image
from blogrec.core import disk
from tests.blog.pictures import picture, upload
from tests.factories import make_post
from tests.pages import signed_in


@pytest.fixture
def photo(ann):
    file = io.BytesIO()
    Image.effect_noise((90, 30), 60).resize((900, 300)).convert("RGB").save(file, "JPEG")
    return upload_image(ann, upload(file.getvalue())).url


def size_at(client, url):
    return Image.open(io.BytesIO(client.get(url).getvalue())).size


def test_a_page_gives_sizes_and_copies(client, ann, photo):
    small = upload_image(ann, upload()).url
    body = f"""![a "b"]({photo}) <img src="{photo}" width="300"> <img src="{photo}" width="50%">
        {"word " * 200} ![]({small}) ![](https://other.example/a.png) `<img src="{photo}">`"""
    page = client.get(make_post(author=ann, body=body).get_absolute_url())
    prose = BeautifulSoup(page.text, "html.parser").select_one(".prose")
    images = prose.select("img")
    assert [[one.get(name) for name in ("width", "height", "loading")] for one in images] == [
        ["900", "300", None],
        ["300", "100", None],
        ["50%", None, None],
        ["40", "30", "lazy"],
        [None, None, "lazy"],
    ]
    assert (images[0]["alt"], prose.code.text) == ('a "b"', f'<img src="{photo}">')
    assert images[1]["sizes"] == "(max-width: 332px) calc(100vw - 32px), 300px"
    assert not images[3].has_attr("srcset")
    offered = [each.split() for each in images[0]["srcset"].split(",")]
    assert {width: size_at(client, url) for url, width in offered} == {
        "360w": (360, 120),
        "720w": (720, 240),
        "900w": (900, 300),
    }


def test_a_copy_is_as_private_and_lasts_as_long_as_its_image(
    client, ann, photo, settings, django_capture_on_commit_callbacks
):
    post, url = make_post(author=ann, cover=photo), f"{photo}?w=360"
    known = {"If-None-Match": client.get(url)["ETag"]}
    assert client.get(url, headers=known).status_code == 304
    assert client.get(photo, headers=known).status_code == 200
    update_post(post, status="draft")
    assert client.get(url, headers=known).status_code == 404
    assert signed_in(ann).get(url)["Cache-Control"] == "private, no-cache"
    assert len(list(settings.IMAGE_COPIES.rglob("*.webp"))) == 1
    with django_capture_on_commit_callbacks(execute=True):
        Upload.objects.get().delete()
    assert not list(settings.IMAGE_COPIES.rglob("*.webp"))


def test_the_original_stands_in_where_no_copy_is_made(client, ann, photo, settings, monkeypatch):
    frames = {"save_all": True, "append_images": [Image.new("RGB", (900, 30), "blue")]}
    moving = upload_image(ann, upload(picture((900, 30), "GIF", **frames))).url
    make_post(author=ann, body=f"![]({photo}) ![]({moving})")
    for url in (f"{moving}?w=360", *(f"{photo}?w={width}" for width in (1440, 361, "x"))):
        assert size_at(client, url)[0] == 900
    assert not any(path.stat().st_size for path in settings.IMAGE_COPIES.rglob("*.webp"))
    monkeypatch.setattr(disk, "is_full", lambda: True)
    assert size_at(client, f"{photo}?w=360") == (900, 300)
    assert client.get(f"{photo}?w=360")["Cache-Control"] == "private, no-cache"
