import base64
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from uuid import uuid4

import pytest
import time_machine
from bs4 import BeautifulSoup
from django.db import connection
from django.test import Client
from playwright.sync_api import expect

from blogrec.blog.actions import update_post
from blogrec.blog.models import Autosave, Post
from blogrec.core import markdown
from tests.blog.pictures import picture, upload
from tests.browser import PASTE, open_page
from tests.factories import make_post, make_user
from tests.pages import signed_in, titles

pytestmark = pytest.mark.django_db


def test_the_second_tab_is_shown_the_first_tabs_changes():
    post = make_post(body="Original")
    author, url = signed_in(post.author), f"/me/posts/{post.slug}/edit/"
    assert author.post(url, {"title": "A", "body": "First tab", "revision": 1}).status_code == 302
    refused = author.post(url, {"title": "A", "body": "Second tab", "revision": 1})
    assert refused.status_code == 409
    assert "<del>First tab</del>" in refused.text
    assert "<ins>Second tab</ins>" in refused.text
    assert "Second tab</textarea>" in refused.text
    assert Post.objects.get().body == "First tab"
    revision = re.search(r'name="revision" value="(\d+)"', refused.text)[1]
    author.post(url, {"title": "A", "body": "Both", "revision": revision})
    assert Post.objects.get().body == "Both"


def test_a_scheduled_post_appears_at_the_sites_time(client, settings):
    settings.TIME_ZONE = "Asia/Shanghai"
    fields = {"title": "Later", "status": "published", "published_at": "2040-03-01T08:00"}
    assert "Post scheduled" in signed_in(make_user()).post("/me/write/", fields, follow=True).text
    with time_machine.travel(datetime(2040, 2, 29, 23, 59, 58, tzinfo=UTC), tick=False) as clock:
        assert titles(client.get("/")) == []
        assert client.get("/posts/later/").status_code == 404
        clock.shift(2)
        assert titles(client.get("/")) == ["Later"]


def test_a_draft_remembers_its_audience():
    author = signed_in(make_user())
    author.post("/me/write/", {"title": "Ours", "status": "draft", "audience": "friends"})
    author.post("/me/posts/ours/publish/")
    assert Post.objects.get().status == "friends"
    assert Client().get("/posts/ours/").status_code == 404


def test_images_need_no_script_and_survive_a_failed_save():
    author = signed_in(make_user())
    failed = author.post("/me/write/", {"body": "Text", "image": upload(), "new_cover": upload()})
    url = re.search(r'name="cover" value="([^"]+)"', failed.text)[1]
    assert f"Text\n\n![]({url})" in failed.text
    refused = author.post("/me/write/", {"title": "A", "body": "Kept", "image": upload(b"text")})
    assert "not a whole JPEG" in refused.text
    assert "Kept</textarea>" in refused.text
    author.post(
        "/me/write/", {"title": "A", "cover": url, "summary": "Gist", "status": "published"}
    )
    home = Client().get("/").text
    assert f'src="{url}"' in home
    assert ">Gist</p>" in home


def test_private_posts_and_pages(client):
    make_post("Mine", status="private")
    make_post("About", is_page=True)
    assert titles(client.get("/")) == []
    assert client.get("/posts/about/").status_code == 200
    assert signed_in(make_user()).get("/posts/mine/").status_code == 404
    assert signed_in(make_user("staff", is_staff=True)).get("/posts/mine/").status_code == 200


def test_the_admin_site_notices_a_newer_revision():
    post, boss = make_post(), signed_in(make_user(is_staff=True, is_superuser=True))
    update_post(post, body="Newer")
    fields = {"title": "Stale", "status": "published", "opened_revision": 1}
    assert "changed elsewhere" in boss.post(f"/admin/blog/post/{post.pk}/change/", fields).text


def test_publishing_in_the_admin_site_keeps_each_audience():
    posts = [make_post(status=status) for status in ("draft", "friends", "private")]
    boss = signed_in(make_user(is_staff=True, is_superuser=True))
    chosen = {"action": "publish", "_selected_action": [post.pk for post in posts]}
    boss.post("/admin/blog/post/", chosen)
    statuses = Post.objects.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["published", "friends", "private"]


def opened(client, url):
    """What a browser would send from the editor, untouched."""
    values = {}
    for field in BeautifulSoup(client.get(url).text, "lxml").select("#editor [name]"):
        if field.name == "select":
            values[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field.name == "textarea":
            values[field["name"]] = field.text.removeprefix("\n").replace("\n", "\r\n")
        elif field.name == "input" and field["type"] != "file":
            is_off = field["type"] == "checkbox" and not field.has_attr("checked")
            values |= (
                {}
                if is_off
                else {field["name"]: field.get("value", "on" * field.has_attr("checked"))}
            )
    return values


def compared(response):
    """Label -> the removed and the added text, for the fields that would change and that stay."""
    tables = {}
    for heading in BeautifulSoup(response.text, "lxml").select(".comparison h3"):
        box, kind = heading.find_next("div"), heading.find_previous("h2").text.split()[0]
        texts = tuple("".join(part.text for part in box.select(tag)) for tag in ("del", "ins"))
        tables.setdefault(kind, {})[heading.text] = texts
    return tables.get("Saving", {}), tables.get("These", {})


@pytest.mark.parametrize("button", ["draft", "published"])
def test_an_older_tab_changes_only_what_it_touched(button):
    post = make_post("Plan", body="Teh plan\nStays", status="draft", tags=["a"])
    author, url = signed_in(post.author), "/me/posts/plan/edit/"
    older = opened(author, url) | {"body": "The plan\r\nStays", "is_page": "on", "status": button}
    later = {
        "published_at": "2090-03-01T08:00",
        "audience": "friends",
        "slug": "moved",
        "tags": "b",
    }
    author.post(url, opened(author, url) | later | {"status": "published"})

    refused = author.post(url, older)
    assert refused.status_code == 409
    changed, kept = compared(refused)
    assert changed == {
        "Standalone page, left out of lists": ("No", "Yes"),
        "Text": ("Teh plan\n", "The plan\n"),
    }
    assert kept == {
        "Status": ("", "Scheduled"),
        "Who can read it": ("Everyone", "Friends only"),
        "Publication time": ("", "2090-03-01 08:00"),
        "Address": ("plan", "moved"),
        "Tags": ("a", "b"),
    }
    assert 'value="2090-03-01T08:00"' in refused.text
    author.post(url, older | {"revision": 2})
    post = Post.objects.get()
    assert (post.body, post.is_page, post.slug) == ("The plan\nStays", True, "moved")
    assert (post.status, post.published_at.year, post.tags.get().name) == ("friends", 2090, "b")


def test_an_older_tab_is_told_that_it_would_publish():
    post = make_post("Plan", status="draft")
    author, url = signed_in(post.author), "/me/posts/plan/edit/"
    older = opened(author, url)
    update_post(post, body="Not ready")
    changed, kept = compared(author.post(url, older | {"status": "published"}))
    assert changed == {"Status": ("Draft", "Published")}
    assert kept == {"Text": ("Text of Plan", "Not ready")}
    assert Post.objects.get().status == "draft"


def test_saving_an_untouched_form_changes_nothing():
    time = datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)
    post = make_post("Two\nlines", body="\na\r\nb ", tags=["x, y"], published_at=time, is_page=True)
    author, url = signed_in(post.author), f"/me/posts/{post.slug}/edit/"
    before = Post.objects.values().get()
    assert author.post(url, opened(author, url) | {"title": "Twolines"}).status_code == 302
    assert Post.objects.values().get() == before


def test_a_form_that_is_sent_again_makes_no_second_post():
    author = signed_in(make_user())
    typed = {
        "title": "Once",
        "body": "Text",
        "tags": "b,a",
        "slug": "Only Once",
        "status": "published",
    }
    form = opened(author, "/me/write/") | typed
    assert [author.post("/me/write/", form).url for _ in range(2)] == ["/posts/only-once/"] * 2
    refused = author.post("/me/write/", form | {"body": "Other text"})
    assert compared(refused)[0] == {"Text": ("Text", "Other text")}
    assert Post.objects.get().body == "Text"
    author.post("/me/write/", opened(author, "/me/write/") | typed | {"slug": "", "body": "Next"})
    assert Post.objects.count() == 2


def test_a_form_that_is_sent_twice_at_once_makes_one_post(transactional_db, monkeypatch):
    user, both_began, render = make_user(), threading.Barrier(2), markdown.render
    clients = [signed_in(user), signed_in(user)]
    form = opened(clients[0], "/me/write/") | {"title": "Once", "status": "published"}

    def render_together(*args, **options):
        both_began.wait(10)
        return render(*args, **options)

    def send(client):
        with closing(connection):
            return client.post("/me/write/", form).url

    monkeypatch.setattr(markdown, "render", render_together)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(send, clients)) == ["/posts/once/"] * 2
    assert Post.objects.count() == 1


def test_an_autosave_that_was_overtaken_changes_nothing():
    author, url = signed_in(make_user()), f"/api/v1/me/autosaves/{uuid4()}/"
    for sequence, text in [(1, "first"), (3, "last"), (2, "delayed")]:
        author.put(url, {"sequence": sequence, "values": {"body": text}}, "application/json")
    assert author.get(url).json()["values"] == {"body": "last"}


def test_writing_in_a_browser(live_server):
    make_post(tags=["Rust"])
    session = signed_in(make_user()).cookies["sessionid"].value
    with open_page(live_server) as page:
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.goto("/me/write/")
        page.fill("[name=title]", "Notes")
        page.fill("[name=body]", "On **Rust**")
        page.locator("[name=body]").evaluate(PASTE, base64.b64encode(picture()).decode())
        expect(page.locator("#preview img[src^='/media/']")).to_be_visible(timeout=20_000)
        with page.expect_response(lambda reply: "Rust, " in (reply.request.post_data or "")):
            page.locator("#suggested-tags").get_by_role("button", name="Rust").click()
        page.wait_for_url("**?autosave=*")

        page.reload()
        expect(page.locator("#preview strong")).to_have_text("Rust", timeout=20_000)
        page.context.set_offline(True)
        page.click("#publish")
        expect(page.locator("#editor-status")).to_contain_text("cannot be reached")
        page.context.set_offline(False)
        page.click("#publish")
        page.wait_for_url("**/posts/notes/")
    post = Post.objects.get(title="Notes")
    assert post.body.startswith("On **Rust**\n\n![shot](/media/")
    assert [tag.name for tag in post.tags.all()] == ["Rust"]
    assert not Autosave.objects.exists()
