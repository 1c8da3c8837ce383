import json
import socket
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_network

import pytest
import standardwebhooks
import time_machine
from django.utils import timezone

from blogrec.blog.actions import delete_post, update_post
from blogrec.comments.actions import add_comment
from blogrec.webhooks import noticing, sending
from blogrec.webhooks.models import CHOOSABLE_EVENTS, Delivery, Webhook
from tests.factories import command, make_post, make_user
from tests.pages import signed_in
from worker import tasks

EVENTS = list(dict(CHOOSABLE_EVENTS))


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.path, dict(self.headers), body))
        self.send_response(int(self.path[1:] or self.server.status))
        self.send_header("Location", "/204")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS, settings.SITE_URL = [ip_network("127.0.0.1")], "https://b.example"
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.status = [], 204
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def owner(api):
    return api(make_user("boss", is_staff=True, is_superuser=True))


@pytest.fixture
def hook(owner, receiver, post, ann):
    return owner.post("webhooks/", {"url": receiver.url, "events": EVENTS}).json()


def news(receiver):
    """The messages of one tick, as pairs of type and data."""
    noticing.queue_news()
    sending.send_due()
    messages = [json.loads(body) for _, _, body in receiver.received]
    receiver.received.clear()
    return [(message["type"], message["data"]) for message in messages]


def kinds(receiver):
    return [(kind, data["id"]) for kind, data in news(receiver)]


def log(owner, hook):
    rows = owner.get(f"webhooks/{hook['id']}/deliveries/").json()["results"]
    return [(row["state"], row["tries"], row["answer"]) for row in rows]


def test_the_standards_own_library_accepts_a_message(hook, receiver, owner):
    post = make_post("你好", body="Some *words*.", tags=["茶"], category="Food")
    tasks.tick.run()
    sending.send_due()
    [(_, headers, body)] = receiver.received
    message = standardwebhooks.Webhook(hook["secret"]).verify(body, headers)
    data = message["data"]
    assert (message["type"], data["id"], data["title"]) == ("post.published", post.pk, "你好")
    assert data["url"] == "https://b.example/posts/%E4%BD%A0%E5%A5%BD/"
    assert (data["tags"], data["category"]) == (["茶"], "Food")
    renewed = owner.post(f"webhooks/{hook['id']}/secret/").json()["secret"]
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(renewed).verify(body, headers)


def test_each_change_to_what_is_public_is_told_once(hook, receiver, post, ann):
    assert news(receiver) == []
    draft = make_post("Draft", status="draft")
    make_post("Private", status="private")
    add_comment(draft.author, make_post("Close", status="friends"), "Hidden")
    assert news(receiver) == []
    update_post(draft, status="published")
    assert kinds(receiver) == [("post.published", draft.pk)]
    update_post(post, title="New")
    assert kinds(receiver) == [("post.changed", post.pk)]
    comment = add_comment(ann, post, "Nice")
    assert kinds(receiver) == [("comment.created", comment.pk)]
    post.author.is_active = False
    post.author.save()
    gone = [post.pk, draft.pk]
    delete_post(draft)
    assert sorted(kinds(receiver)) == [("post.removed", pk) for pk in gone]
    assert news(receiver) == []


def test_a_scheduled_post_fires_at_its_time(hook, receiver):
    due = timezone.now() + timedelta(hours=1)
    post = make_post("Later", published_at=due)
    with time_machine.travel(due - timedelta(seconds=9), tick=False):
        assert news(receiver) == []
    with time_machine.travel(due + timedelta(seconds=1)):
        assert kinds(receiver) == [("post.published", post.pk)]


def test_a_new_account_is_told_without_its_address_and_an_imported_one_is_not(
    hook, receiver, guest, tmp_path
):
    guest.post("auth/register/", {"username": "cy", "password": "a long password 9"})
    (tmp_path / "friends.txt").write_text("dee eve\n")
    command("import_friends", tmp_path / "friends.txt")
    [(kind, data)] = news(receiver)
    assert (kind, data["username"]) == ("account.created", "cy")
    assert set(data) == {"id", "url", "username", "name"}


def test_more_news_than_one_tick_takes_follows_in_the_next(hook, receiver, monkeypatch):
    monkeypatch.setattr(noticing, "AT_ONCE", 2)
    for name in "abc":
        make_post(name)
    assert [len(news(receiver)) for _ in range(3)] == [2, 1, 0]


def test_a_failure_is_tried_again_with_the_same_id_until_it_is_given_up(hook, receiver, owner):
    receiver.status = 500
    make_post("One")
    noticing.queue_news()
    now = timezone.now()
    for wait in (0, 5, 300, 1800, 7200, 18000, 36000, 50400, 72000, 86400):
        sent = len(receiver.received)
        for now in (now + timedelta(seconds=wait - 1), now + timedelta(seconds=wait)):  # noqa: B020
            assert len(receiver.received) == sent
            with time_machine.travel(now, tick=False):
                sending.send_due()
    assert log(owner, hook) == [("failed", 10, "HTTP 500")]
    receiver.status = 200
    owner.post(f"webhooks/{hook['id']}/deliveries/{Delivery.objects.get().pk}/resend/")
    sending.send_due()
    assert log(owner, hook) == [("delivered", 11, "HTTP 200")]
    assert len({headers["webhook-id"] for _, headers, _ in receiver.received}) == 1


def test_what_is_hidden_while_its_message_waits_is_never_sent(hook, receiver, owner):
    post = make_post("Secret")
    noticing.queue_news()
    update_post(post, status="draft")
    assert news(receiver) == [("post.removed", {"id": post.pk})]
    assert [state for state, _, _ in log(owner, hook)] == ["delivered", "withdrawn"]


def test_only_chosen_events_go_and_a_bad_receiver_holds_up_no_other(owner, receiver):
    chosen = {"302": EVENTS, "410": EVENTS, "200": EVENTS, "201": ["post.removed"]}
    for status, events in chosen.items():
        owner.post("webhooks/", {"url": receiver.url + status, "events": events})
    make_post("One")
    make_post("Two")
    noticing.queue_news()
    sending.send_due()
    assert [path for path, _, _ in receiver.received] == ["/302", "/410", "/200", "/200"]
    assert owner.listed("webhooks/", "is_active") == [True, False, True, True]


@pytest.fixture
def no_connections(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It connected."))


@pytest.mark.parametrize(
    "url",
    [
        *["http://127.0.0.1/", "http://localhost/", "http://[::1]/", "http://10.0.0.1/"],
        *["http://2130706433/", "http://[::ffff:192.168.0.1]/", "file:///a", "words"],
    ],
)
def test_a_private_address_is_refused_when_saved_and_when_sending(owner, url, no_connections):
    response = owner.post("webhooks/", {"url": url, "events": EVENTS})
    assert (response.status_code, Webhook.objects.count()) == (400, 0)
    # As if its name had led elsewhere when it was saved.
    hook = {"id": Webhook.objects.create(url=url).pk}
    owner.post(f"webhooks/{hook['id']}/test/")
    sending.send_due()
    [(state, _, answer)] = log(owner, hook)
    assert state == "waiting"
    assert answer in ("its address is private", "it is not a web address")


def test_an_owner_adds_tests_pauses_and_deletes_one_on_the_pages(owner, receiver, moderator):
    client = signed_in(owner.user)
    assert signed_in(moderator).get("/settings/webhooks/").status_code == 403
    fields = {"url": receiver.url, "events": ["post.published"]}
    page = client.post("/settings/webhooks/", fields | {"is_active": "on"}).url
    client.post(f"{page}test/")
    assert news(receiver) == [("test", {"url": "https://b.example/"})]
    assert all(text in client.get(page).text for text in ("whsec_", "Delivered", "HTTP 204"))
    client.post(page, fields)
    make_post("Unheard")
    assert news(receiver) == []
    client.post(f"{page}delete/")
    assert client.get(page).status_code == 404
