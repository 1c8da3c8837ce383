"""Every kind of button, through Back, old tabs, an ended session, double clicks and no network."""

import time
from dataclasses import dataclass
from urllib.parse import unquote

import pytest
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from playwright.sync_api import Error, expect

from blogrec.behavior.models import Event, GuestEvent, Kind
from blogrec.comments.actions import add_comment
from blogrec.comments.models import Comment
from blogrec.follows.models import Follow
from blogrec.friends.models import Friendship
from blogrec.moderation.models import Invitation
from recommend.actions import dismiss
from recommend.models import Dismissal
from tests.browser import FIREFOX, open_page
from tests.factories import PASSWORD, make_post, make_user
from tests.pages import signed_in

pytestmark = [pytest.mark.browser, pytest.mark.skipif(bool(FIREFOX), reason="needs Chromium")]

LIKE, POST = "button.like", "/posts/hello/"


@dataclass
class Button:
    url: str
    selector: str
    # The rows that pressing it adds one to, or takes one from.
    rows: QuerySet
    change: int = 1
    menu: str = ""

    def find(self, page):
        if self.menu and not page.locator(self.selector).first.is_visible():
            page.locator(self.menu).first.click()
        return page.locator(self.selector).first


@pytest.fixture
def user(transactional_db):
    return make_user("boss", is_staff=True, is_superuser=True)


@pytest.fixture
def post(user):
    return make_post("Hello")


@pytest.fixture
def buttons(user, post):
    undone, own = dismiss(user, make_post("Dull")), make_post("Mine", author=user)
    make_post("Unread")
    comment = add_comment(user, post, "Hi")
    hidden = Dismissal.objects.exclude(pk=undone.pk)
    return [
        Button(POST, LIKE, Event.objects.filter(kind=Kind.LIKE)),
        Button(POST, "button.favorite", Event.objects.filter(kind=Kind.FAVORITE)),
        Button("/me/interests/", "button:text('Undo')", Dismissal.objects.all(), -1),
        Button("/for-you/", "button[value=post]", hidden, menu=".suggestion summary"),
        Button("/@writer/", "button:has-text('Follow')", Follow.objects.all()),
        Button("/@writer/", "button:has-text('Add friend')", Friendship.objects.all()),
        Button("/moderation/invitations/", "button:text('Create an')", Invitation.objects.all()),
        Button(f"/comments/{comment.pk}/delete/", "button.danger", Comment.objects.all(), -1),
        Button(f"/me/posts/{own.slug}/delete/", "button.danger", user.posts.all(), -1),
    ]


def enter(page, user, server):
    """As signing in from another tab does, which also renews the token."""
    cookies = {"sessionid": signed_in(user).cookies["sessionid"].value}
    cookies["csrftoken"] = cookies["sessionid"]
    page.context.add_cookies(
        [{"name": n, "value": v, "url": server.url} for n, v in cookies.items()]
    )


def comes_true(page, expression):
    """Playwright's own waiting loses track of a page that Back brings out of memory."""
    session, deadline = page.context.new_cdp_session(page), time.monotonic() + 20
    while time.monotonic() < deadline:
        try:
            if session.send("Runtime.evaluate", {"expression": expression})["result"].get("value"):
                return True
        except Error:
            pass
        time.sleep(0.05)
    return False


def test_offline_it_says_so_and_a_double_click_in_an_old_tab_acts_once(live_server, user, buttons):
    with open_page(live_server) as page:
        enter(page, user, live_server)
        for button in buttons:
            page.goto(button.url)
            before = button.rows.count()
            page.context.set_offline(True)
            button.find(page).click()
            expect(page.locator("[data-cause=offline]")).to_be_visible()
            page.context.set_offline(False)
            enter(page, user, live_server)
            with page.expect_response(
                lambda answer: "/track/" not in answer.url and answer.request.method == "POST"
            ):
                button.find(page).dblclick()
            expect(page.locator("#trouble")).to_be_hidden()
            expect(page.locator(".problem")).to_have_count(0)
            assert button.rows.count() == before + button.change, button


def test_after_the_session_has_ended_it_says_so_and_changes_nothing(live_server, user, buttons):
    with open_page(live_server) as page:
        for button in buttons[:5]:
            enter(page, user, live_server)
            page.goto(button.url)
            before = button.rows.count()
            Session.objects.all().delete()
            button.find(page).click()
            said = page.get_by_text("You are signed out").locator("visible=true")
            expect(said).to_be_visible()
            assert unquote(page.url).endswith(button.url) and button.rows.count() == before, button
    assert not GuestEvent.objects.filter(kind=Kind.LIKE).exists()


@pytest.mark.parametrize("keeps_pages", [True, False])
def test_back_shows_the_new_state_and_nothing_private(live_server, user, post, keeps_pages):
    make_post("Secret plan", author=user, status="draft")
    with open_page(live_server, keeps_pages=keeps_pages) as page:
        enter(page, user, live_server)
        page.goto("/")
        page.evaluate("addEventListener('pageshow', (e) => sessionStorage.kept = e.persisted)")
        page.get_by_role("link", name="Hello").first.click()
        page.click(LIKE)
        expect(page.locator(LIKE)).to_have_attribute("aria-pressed", "true")
        page.evaluate("history.back()")
        liked = f"document.querySelector('{LIKE}').ariaPressed === 'true'"
        assert comes_true(page, f"location.pathname === '/' && {liked}")
        assert comes_true(page, f"(sessionStorage.kept === 'true') === {str(keeps_pages).lower()}")

        tab = page.context.new_page()
        tab.goto("/me/")
        expect(tab.locator("main")).to_contain_text("Secret plan")
        tab.click(".site-tools .menu summary")
        tab.get_by_role("button", name="Sign out").click()
        tab.wait_for_url(f"{live_server.url}/")
        tab.evaluate("history.back()")
        assert comes_true(tab, "location.pathname === '/sign-in/'")


def test_a_guests_favorite_waits_for_them_to_register(live_server, post):
    with open_page(live_server) as page:
        page.goto(POST)
        page.click("button.favorite")
        page.get_by_role("link", name="Create an account").click()
        for name, text in {
            "username": "new",
            "password": PASSWORD,
            "password_again": PASSWORD,
        }.items():
            page.fill(f"[name={name}]", text)
        page.get_by_role("button", name="Register").dblclick()
        expect(page.locator("button.favorite")).to_have_attribute("aria-pressed", "true")
        assert page.url.endswith(POST)
