"""What scripts add to rendered text: diagrams, copy buttons and a comment's preview."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import open_page
from tests.factories import make_post
from tests.pages import signed_in

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

DIAGRAM = "```mermaid\ngraph LR\n  A[请求] --> B[Cache]\n```\n"
VIOLATIONS = "addEventListener('securitypolicyviolation', (e) => { throw Error(e.blockedURI) })"


@contextmanager
def authors_page(live_server, body, **options):
    session = signed_in(make_post(body=body).author).cookies["sessionid"].value
    with open_page(live_server, **options) as page:
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.add_init_script(VIOLATIONS)
        yield page


def test_diagrams_are_drawn_and_invalid_ones_stay_code(live_server):
    hostile = (
        '%%{init: {"securityLevel": "loose", "htmlLabels": true}}%%\ngraph LR\n'
        'A["<input name=password>"] --> B\nclick B "javascript:alert(1)"'
    )
    body = f"```mermaid\ngraph LR\nA -- (\n```\n{DIAGRAM}```mermaid\n{hostile}\n```"
    with authors_page(live_server, body) as page:
        page.goto("/posts/a-post/")
        expect(page.locator(".diagram svg")).to_have_count(2)
        expect(page.locator(".diagram text", has_text="请求")).to_be_visible()
        assert page.locator("pre:visible").all_inner_texts() == ["graph LR\nA -- (\n"]
        assert not page.locator(".diagram input").count()
        assert 'href="javascript' not in page.locator(".diagram").last.inner_html()
        assert "Syntax error" not in page.inner_text("body")


def test_the_editor_loads_mermaid_with_the_first_diagram(live_server):
    with authors_page(live_server, "```sh\nls\n```") as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        for path in ("/posts/a-post/", "/me/posts/a-post/edit/"):
            page.goto(path)
            page.wait_for_selector(".copy-code")
        assert not any("mermaid" in url for url in asked)
        page.fill("[name=body]", DIAGRAM)
        expect(page.locator("#preview .diagram svg")).to_be_visible()
        assert all(url.startswith(live_server.url) for url in asked)


def test_without_scripts_a_diagram_is_code_and_a_preview_is_a_page(live_server):
    with authors_page(live_server, DIAGRAM, java_script_enabled=False) as page:
        page.goto("/posts/a-post/")
        assert "A[请求] --> B[Cache]" in page.inner_text(".prose pre")
        page.get_by_label("Your comment").fill("**Hi**")
        page.get_by_role("button", name="Preview").click()
        assert page.inner_text(".comment-preview strong") == "Hi"
        page.get_by_role("button", name="Post the comment").click()
        assert page.inner_text(".comment strong") == "Hi"


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_copied_code_is_pasted_as_typed(live_server, has_clipboard_api):
    code = 'if (a < b) {\n\tputs("好");\n}'
    with authors_page(live_server, f"```c\n{code}\n```") as page:
        if not has_clipboard_api:
            page.add_init_script("delete Navigator.prototype.clipboard")
        page.goto("/posts/a-post/")
        page.get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        page.get_by_label("Your comment").press("Control+V")
        assert page.get_by_label("Your comment").input_value().rstrip("\n") == code


def test_a_comment_is_previewed_in_place(live_server):
    with authors_page(live_server, "Text") as page:
        page.goto("/posts/a-post/")
        box, button = page.get_by_label("Your comment"), page.get_by_role("button", name="Preview")
        box.fill("**Hi**")
        button.click()
        expect(page.locator(".composer .comment-preview strong")).to_have_text("Hi")
        box.fill("<br>")
        expect(page.locator(".comment-preview")).to_have_count(0)
        button.click()
        expect(page.get_by_text("Nothing would be shown")).to_be_visible()
        assert box.input_value() == "<br>"
