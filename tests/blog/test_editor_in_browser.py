"""The editor across tabs, Back, a bad line and an ended session."""

import base64
import re
import threading
from contextlib import contextmanager

import pytest
from django.contrib.sessions.models import Session
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse
from playwright.sync_api import expect

from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Autosave, Post
from tests.blog.pictures import picture
from tests.browser import FIREFOX, PASTE, open_page
from tests.factories import PASSWORD, make_post, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

BODY, STATUS = "[name=body]", "#editor-status"


class Line:
    """What lies between the browser and the site, as a proxy would show its faults."""

    def __init__(self):
        self.is_down = self.loses_answers = False
        self._held, self._arrived, self._released = None, threading.Event(), threading.Event()

    def carry(self, request, respond):
        is_write = request.method != "GET"
        if self.is_down and is_write:
            return HttpResponse(status=502)
        if is_write and self._held and request.path.startswith(self._held):
            self._arrived.set()
            self._released.wait(30)
        response = respond(request)
        is_lost = self.loses_answers and is_write and request.path.startswith("/me/")
        return HttpResponse(status=504) if is_lost else response

    @contextmanager
    def holding(self, path):
        """Delays writes to the path until the block ends. Gives a way to wait for the first."""
        self._held = path
        try:
            yield lambda: self._arrived.wait(20)
        finally:
            self._released.set()


@pytest.fixture
def line(monkeypatch):
    line, respond = Line(), WSGIHandler.get_response
    monkeypatch.setattr(
        WSGIHandler,
        "get_response",
        lambda handler, request: line.carry(request, lambda request: respond(handler, request)),
    )
    return line


@pytest.fixture
def page(live_server, transactional_db):
    session = signed_in(make_user("writer")).cookies["sessionid"].value
    with open_page(live_server) as page:
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.on("dialog", lambda dialog: dialog.accept())
        yield page


def write(page, text="Some words"):
    page.goto("/me/write/")
    page.fill("[name=title]", "Notes")
    page.fill(BODY, text)


def type_on(page, text):
    page.focus(BODY)
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def says(page, text):
    expect(page.locator(STATUS)).to_contain_text(text)


def second_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def paste_image(page, data):
    page.locator(BODY).evaluate(PASTE, base64.b64encode(data).decode())


def autosaved():
    return sorted(autosave.values["body"] for autosave in Autosave.objects.all())


def test_two_tabs_that_go_on_from_one_autosave_keep_both_texts(page):
    write(page, "Start")
    says(page, "Autosaved")
    second = second_tab(page, "/me/")
    second.get_by_role("link", name="Restore").click()
    expect(second.locator("#preview")).to_contain_text("Start")
    type_on(page, " and the first tab")
    says(page, "Autosaved")
    type_on(second, "!")
    says(second, "Autosaved")
    assert autosaved() == ["Start and the first tab", "Start!"]
    second.click("#save")
    says(second, "Draft saved")
    assert autosaved() == ["Start and the first tab"]


def test_a_reload_goes_on_with_the_same_autosave(page):
    write(page, "One")
    says(page, "Autosaved")
    page.reload()
    type_on(page, " two")
    says(page, "Autosaved")
    assert autosaved() == ["One two"]


def test_a_typo_fix_from_an_older_tab_leaves_the_schedule(page):
    make_post("Notes", body="Teh text", status="draft")
    page.goto("/me/posts/notes/edit/")
    second = second_tab(page, "/me/posts/notes/edit/")
    page.fill("[name=published_at]", "2090-03-01T08:00")
    page.get_by_role("button", name="Schedule").click()
    page.wait_for_url("**/posts/notes/")
    second.fill(BODY, "The text")
    second.click("#publish")
    expect(second.locator("#editor-notices")).to_contain_text("2090-03-01 08:00")
    expect(second.locator("[name=published_at]")).to_have_value("2090-03-01T08:00")
    # The second half of a double click.
    second.dispatch_event("#save", "click", {"detail": 2})
    says(second, "Autosaved")
    assert Post.objects.get().body == "Teh text"
    second.get_by_role("button", name="Save changes").click()
    says(second, "Post scheduled")
    post = Post.objects.get()
    assert (post.body, post.published_at.year, post.is_scheduled) == ("The text", 2090, True)


def test_saving_on_a_slow_line_keeps_the_words_and_the_caret(page, line):
    write(page, "ad")
    with line.holding("/me/write/") as wait_for_request:
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("Control+s")
        assert wait_for_request()
        page.keyboard.type("b")
    says(page, "Draft saved")
    assert Post.objects.get().body == "ad"
    page.keyboard.type("c")
    page.keyboard.press("Control+s")
    expect(page).to_have_url(re.compile("/me/posts/notes/edit/$"))
    expect(page.get_by_role("link", name="History")).to_be_visible()
    assert list(Post.objects.values_list("body", "status")) == [("abcd", "draft")]
    assert autosaved() == []


def test_words_typed_while_publishing_are_not_left_behind(page, line):
    write(page, "Out")
    with line.holding("/me/write/") as wait_for_request:
        page.click("#publish")
        assert wait_for_request()
        type_on(page, " and more")
    expect(page.get_by_role("link", name="View post")).to_be_visible()
    says(page, "Autosaved")
    assert (Post.objects.get().body, autosaved()) == ("Out", ["Out and more"])


def test_publishing_waits_for_an_image_and_stops_if_it_fails(page, line):
    write(page)
    with line.holding("/api/v1/images/"):
        paste_image(page, b"no picture")
        page.click("#publish")
    says(page, "Autosaved")
    says(page, "shot.png: ")
    assert not Post.objects.exists()
    paste_image(page, picture())
    page.click("#publish")
    page.wait_for_url("**/posts/notes/")
    assert re.fullmatch(r"Some words\s+!\[shot]\(/media/\S+\)\n", Post.objects.get().body)


def test_publish_back_publish_makes_one_post(page):
    write(page)
    page.click("#publish")
    page.wait_for_url("**/posts/notes/")
    page.go_back()
    expect(page.locator("#preview")).to_contain_text("Some words")
    type_on(page, "!")
    page.click(".editor-actions .primary")
    says(page, "Changes saved")
    assert Post.objects.get().body == "Some words!"


@pytest.mark.skipif(bool(FIREFOX), reason="its scripts can't be turned off from here")
def test_so_it_does_without_scripts(live_server, transactional_db):
    session = signed_in(make_user()).cookies["sessionid"].value
    with open_page(live_server, java_script_enabled=False) as page:
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        write(page)
        for _ in range(2):
            page.fill("[name=title]", "Notes")
            page.click("#publish")
            page.wait_for_url("**/posts/notes/")
            page.go_back()
    assert Post.objects.count() == 1


@pytest.mark.parametrize("reloads", [False, True])
def test_publishing_again_after_a_lost_answer_makes_one_post(page, line, reloads):
    write(page)
    line.loses_answers = True
    page.click("#publish")
    says(page, "cannot be reached")
    line.loses_answers = False
    if reloads:
        page.reload()
        expect(page.locator("#restored")).to_be_visible()
    page.click(".editor-actions .primary")
    expect(page.get_by_text("Changes saved")).to_be_visible()
    assert list(Post.objects.values_list("body", "status")) == [("Some words", "published")]


@pytest.mark.parametrize("url", ["/me/write/", "/me/posts/old/edit/"])
def test_text_typed_offline_is_offered_back_after_the_tab_is_closed(page, line, url):
    make_post("Old")
    tab = second_tab(page, url)
    line.is_down = True
    tab.fill("[name=title]", "On the train")
    tab.fill(BODY, "隧道里写的")
    tab.on("dialog", lambda dialog: dialog.accept())
    with tab.expect_event("close"):
        tab.close(run_before_unload=True)
    line.is_down = False
    for place in ("/me/", url):
        page.goto(place)
        expect(page.locator(".autosave")).to_contain_text("On the train")
    page.get_by_role("link", name="Restore").click()
    expect(page.locator(BODY)).to_have_value("隧道里写的")
    page.click("#save")
    says(page, "saved.")
    assert Post.objects.get(title="On the train").body == "隧道里写的"
    assert Post.objects.count() == (2 if url == "/me/write/" else 1)
    assert page.evaluate("Object.keys(localStorage).filter((name) => /unsaved/.test(name))") == []


def test_an_ended_session_loses_nothing_and_gives_nothing_to_the_next_user(page):
    def sign_in(name):
        tab = second_tab(page, "/sign-in/")
        tab.fill("[name=username]", name)
        tab.fill("[name=password]", PASSWORD)
        tab.press("[name=password]", "Enter")
        tab.wait_for_url("**/for-you/")
        return tab

    page.goto("/me/write/")
    Session.objects.all().delete()
    page.context.clear_cookies(name="sessionid")
    page.fill("[name=title]", "Notes")
    page.click("#publish")
    expect(page.get_by_role("link", name="Sign in in a new tab")).to_be_visible()

    other = sign_in(make_user("other").username)
    other.goto("/me/")
    expect(other.locator(".autosave")).to_have_count(0)
    with page.expect_response("**/me/write/"), page.expect_response("**/autosaves/**"):
        page.click("#publish")
    assert not Post.objects.exists() and not Autosave.objects.exists()

    page.context.clear_cookies(name="sessionid")
    sign_in("writer")
    page.click("#publish")
    page.wait_for_url("**/posts/notes/")
    assert Post.objects.get().author.username == "writer"


def test_the_text_of_a_post_deleted_meanwhile_becomes_a_new_draft(page):
    post = make_post("Notes", body="Old")
    page.goto("/me/posts/notes/edit/")
    delete_post(post)
    make_post("Notes", body="Another post")
    page.fill(BODY, "Mine")
    page.click("#save")
    says(page, "was deleted")
    page.click("#save")
    says(page, "Draft saved")
    assert dict(Post.objects.values_list("body", "status")) == {
        "Another post": "published",
        "Mine": "draft",
    }


def test_words_typed_during_a_refused_save_do_not_hide_the_other_version(page, line):
    post = make_post("Notes", body="Old")
    page.goto("/me/posts/notes/edit/")
    update_post(post, body="Theirs")
    page.fill("[name=title]", "Retitled")
    with line.holding("/me/posts/") as wait_for_request:
        page.click("#save")
        assert wait_for_request()
        type_on(page, " and mine")
    says(page, "Nothing was saved")
    page.click("#save")
    expect(page.locator("#editor-notices ins", has_text="Old and mine")).to_be_visible()
    assert Post.objects.get().body == "Theirs"


def test_a_half_typed_time_publishes_nothing(page):
    write(page)
    page.focus("[name=published_at]")
    page.keyboard.type("0301")
    page.click("#publish")
    expect(page.locator("[name=published_at]")).to_be_focused()
    assert not Post.objects.exists()


@pytest.mark.skipif(bool(FIREFOX), reason="only Chromium can be made to compose")
def test_neither_an_image_nor_a_save_cuts_a_composition_short(page, line):
    write(page, "")
    keyboard = page.context.new_cdp_session(page)
    with page.expect_response("**/images/"), line.holding("/api/v1/images/"):
        paste_image(page, picture())
        keyboard.send(
            "Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5}
        )
        page.keyboard.press("Control+s")
    says(page, "Autosaved")
    assert not Post.objects.exists()
    keyboard.send("Input.insertText", {"text": "你好"})
    says(page, "Draft saved")
    assert re.fullmatch(r"!\[shot]\(/media/\S+\)\n你好", Post.objects.get().body)
