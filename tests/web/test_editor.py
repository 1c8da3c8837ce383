import base64
import re
from datetime import UTC, datetime

import pytest
import time_machine
from django.test import Client
from playwright.sync_api import expect

from blogrec.blog.actions import update_post
from blogrec.blog.models import Autosave, Post
from tests.blog.pictures import picture, upload
from tests.factories import make_post, make_user
from tests.web.browser import open_page
from tests.web.pages import signed_in, titles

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


PASTE = """(area, encoded) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "shot.png", {type: "image/png"}));
    area.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true}));
}"""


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
