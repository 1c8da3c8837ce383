import io
import random
import re
import zipfile

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from blogrec.blog.models import Post
from blogrec.transfer.web import uploads
from tests.browser import open_page
from tests.factories import PASSWORD, make_post, make_user
from tests.transfer.files import item, page, wordpress, zipped

pytestmark = pytest.mark.django_db
BLOG = zipped({"a.md": page("{{< chart >}}", title="Moved in")})
both_imports = pytest.mark.parametrize("url", ["/me/import/", "/api/v1/import/"])


@pytest.fixture
def staff(client):
    user = make_user("staff", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["add_post", "change_post"]))
    client.force_login(user)
    return client


def upload(content=BLOG, name="blog.zip", **fields):
    return {"file": SimpleUploadedFile(name, content), **fields}


def names_in(response):
    assert response["Content-Disposition"].startswith("attachment")
    return zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))).namelist()


@both_imports
def test_staff_check_a_file_and_then_import_it(staff, url):
    assert "chart" in staff.post(url, upload(dry_run="1")).text
    assert not Post.objects.exists()
    staff.post(url, upload(author="ann"))
    staff.post(url, upload(wordpress(item(1)).encode(), "export.xml"))
    staff.post(url, upload(b"Text", "2020-01-02-note.md", author="ann"))
    assert {post.slug for post in Post.objects.filter(author__username="ann")} == {
        "a",
        "n1",
        "note",
    }


def test_the_api_reports_totals_and_takes_more_than_other_routes(staff):
    files = {"a.md": "{{< chart >}}", "video.bin": random.Random(0).randbytes(6 * 2**20)}
    report = staff.post("/api/v1/import/", upload(zipped(files))).json()
    assert (report["totals"]["added"], report["dry_run"]) == (1, False)
    assert report["remarks"] == {"unknown_shortcodes": {"chart": 1}}


@both_imports
def test_a_bad_upload_is_explained_without_the_servers_paths(staff, url, settings, monkeypatch):
    answer = staff.post(url, upload(zipped({"a.md": "Fine", "b.md": page(date="never")}))).text
    assert "blog.zip/b.md, line 2: date:" in answer and str(settings.HOME) not in answer
    monkeypatch.setattr(uploads, "MAX_BYTES", 10)
    assert "A file can be up to" in staff.post(url, upload()).text
    assert not Post.objects.exists()


@pytest.mark.parametrize("is_staff", [False, True])
def test_importing_and_exporting_the_site_need_permissions(client, is_staff):
    assert client.get("/me/export/").status_code == 302
    assert client.get("/api/v1/me/export/").status_code == 401
    client.force_login(make_user(is_staff=is_staff))
    for url in ("/me/import/", "/api/v1/import/", "/me/export/site/"):
        assert client.post(url, upload()).status_code == 403
    assert client.get("/api/v1/export/").status_code == 403
    shown = client.get("/me/export/").text
    assert "/me/export/site/" not in shown and "/me/import/" not in shown


def test_a_user_downloads_their_posts_and_staff_everyones(staff):
    mine = make_post("Mine", author=make_user("ann"), status="draft")
    make_post("Theirs")
    for response in (staff.post("/me/export/site/"), staff.get("/api/v1/export/")):
        assert names_in(response) == ["posts/mine.md", "posts/theirs.md"]
    staff.force_login(mine.author)
    assert "1 post, counting drafts" in staff.get("/me/export/").text
    by_api = staff.get("/api/v1/me/export/", headers={"Accept": "application/zip"})
    assert names_in(staff.post("/me/export/mine/")) == names_in(by_api) == ["posts/mine.md"]


def test_a_plan_is_shown_and_then_imported(live_server, write):
    make_user("admin", is_staff=True, is_superuser=True)
    with open_page(live_server) as browser:
        browser.goto("/me/import/")
        browser.fill("[name=username]", "admin")
        browser.fill("[name=password]", PASSWORD)
        browser.press("[name=password]", "Enter")
        browser.set_input_files("[name=file]", write("blog.zip", BLOG))
        browser.click("#import-steps .primary")
        browser.get_by_text("Nothing was stored yet").wait_for()
        assert not Post.objects.exists()
        browser.click("#import-steps .primary")
        browser.get_by_text("The import is complete").wait_for()
    assert Post.objects.get().title == "Moved in"


def test_the_plan_asks_for_an_account_and_the_import_takes_the_answer(staff, settings):
    make_user("ann")
    make_user("anna")
    files = {f"{n}.md": page(f"Text {n}", author="ann", private=1) for n in range(20)}
    plan = staff.post("/me/import/", upload(zipped(files), dry_run="1")).text
    assert "ann · 20 posts" in plan and "The name ann is taken" in plan
    sent = {"token": re.search(r'name="token" value="(\w+)"', plan)[1], "name": "ann"}
    for account, problem in [("", "may not be this author"), ("nobody", "there is no account")]:
        again = staff.post("/me/import/", sent | {"account": account}).text
        assert problem in again and sent["token"] in again and not Post.objects.exists()
    assert "is complete" in staff.post("/me/import/", sent | {"account": "anna"}).text
    assert Post.objects.filter(author__username="anna").count() == 20
    assert staff.get("/me/import/progress/", sent).json() == {"posts": 20}
    assert "imported already" in staff.post("/me/import/", sent).text
    assert not list(settings.HOME.glob(f"waiting-imports/*{sent['token']}"))


def test_the_api_names_accounts_and_the_importers_own_needs_no_choice(staff):
    make_user("ann")
    blog = zipped({"a.md": page(author="ann"), "b.md": page(author="staff")})
    authors = staff.post("/api/v1/import/", upload(blog, dry_run="1")).json()["authors"]
    assert [(one["name"], one["needs_choice"]) for one in authors] == [
        ("ann", True),
        ("staff", False),
    ]
    assert staff.post("/api/v1/import/", upload(blog)).status_code == 400
    assert staff.post("/api/v1/import/", upload(blog, map="ann=staff")).status_code == 200
    assert Post.objects.filter(author__username="staff").count() == 2
