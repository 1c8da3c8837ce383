"""A real Hugo build on another port, with the script tag that the dashboard shows."""

import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from analytics.models import Hit, Site
from blogrec.behavior.models import GuestEvent
from deploy.testing import conda
from tests.browser import open_page
from tests.factories import command, make_user
from tests.mirror.blog import write_blog
from tests.pages import signed_in

pytestmark = pytest.mark.generators
AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/131.0.0.0 Safari/537.36"
LAYOUT = """<!doctype html><html lang="%s"><meta charset="utf-8"><title>{{ .Title }}</title>
<meta name="viewport" content="width=device-width"><style>a { color: rgb(200, 0, 0) }</style>%s
<main><article><h1>{{ .Title }}</h1>{{ .Content }}</article></main>%s</html>"""


@pytest.fixture
def blog(tmp_path, live_server):
    """Its address."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "public")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        address = f"http://127.0.0.1:{server.server_port}/notes/"
        folder = write_blog(tmp_path / "blog", address)
        command("import_posts", folder, "--mirror", address)
        command("run_job", "recommend")
        command("run_job", "search-index")
        sources = signed_in(make_user("boss", is_staff=True, is_superuser=True)).get(
            "/dashboard/sources/", headers={"Host": live_server.url.removeprefix("http://")}
        )
        codes = (code.text for code in BeautifulSoup(sources.text, "lxml").find_all("code"))
        tag = next(code for code in codes if "embed.js" in code)
        (layouts := folder / "layouts/_default").mkdir(parents=True)
        (layouts / "single.html").write_text(LAYOUT % ("en", tag, ""))
        holder = '<aside data-blogrec="search"></aside>'
        (layouts / "list.html").write_text(LAYOUT % ("zh-CN", tag, holder))
        hugo = conda.install("hugo", "hugo=0.162")
        subprocess.run([hugo, "-d", tmp_path / "public/notes"], cwd=folder, check=True)
        threading.Thread(target=server.serve_forever).start()
        yield address
        server.shutdown()


def test_one_tag_gives_a_hugo_site_the_tracker_related_posts_and_search(blog, live_server):
    rye = f"{blog}2024/rye-bread-day-1/"
    with open_page(live_server, user_agent=AGENT) as page:
        with page.expect_console_message(lambda message: "tracked site?" in message.text):
            page.goto(rye, wait_until="networkidle")
        expect(page.locator("form, section")).to_have_count(0)
        assert not Hit.objects.exists() and not GuestEvent.objects.exists()

        Site.objects.create(host="127.0.0.1")
        page.goto(rye, wait_until="networkidle")
        related = page.locator("article .blogrec-related a")
        assert sorted(related.all_inner_texts()) == ["Wheat <i>bread", "面包 buns"]
        expect(related.first).to_have_css("color", "rgb(200, 0, 0)")
        for title in ("面包 buns", "Wheat <i>bread"):
            with page.expect_response("**/embed/read/"):
                related.filter(has_text=title).click()
            expect(page.locator("h1")).to_have_text(title)
            assert page.url.startswith(blog)

        page.goto(blog, wait_until="networkidle")
        expect(page.get_by_role("search")).to_have_count(1)
        field = page.locator("aside").get_by_label("搜索")
        field.fill("qqqq")
        field.press("Enter")
        expect(page.get_by_role("status")).not_to_be_empty()
        field.fill("caraway")
        field.press("Enter")
        expect(page.locator("aside a")).to_have_attribute("href", rye)
        expect(page.locator("aside mark")).to_have_text("Caraway")
        expect(page.locator("aside p")).to_contain_text("& <b>spelt</b>")
        assert page.context.cookies() == []

    reads = GuestEvent.objects.filter(is_counted=True).values_list("guest", "post__key")
    assert len({guest for guest, _ in reads}) == 1
    assert sorted(key for _, key in reads) == ["posts/buns", "posts/rye", "posts/wheat"]
    assert {rye, blog} <= set(Hit.objects.values_list("url", flat=True))
    assert Hit.objects.count() == 4
