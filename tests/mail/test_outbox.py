import ssl
import subprocess
import threading
from datetime import timedelta

import pytest
import time_machine
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from blogrec.accounts import passwords
from blogrec.mail import outbox
from blogrec.mail.models import Mail
from tests.mail.mailbox import mail_server
from tests.pages import signed_in
from worker import tasks


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def ask(client):
    client.post("/reset/", {"email": "ann@example.org"})


def test_a_failed_mail_is_shown_to_staff_and_tried_again(ann, moderator, inbox, client):
    inbox.answer = "451 Come back later"
    ask(client)
    assert inbox.take_all() == []
    staff, mail = signed_in(moderator), Mail.objects.get()
    assert "could not be sent: 1" in staff.get("/moderation/").text
    for page in ("?error__isempty=0", f"{mail.pk}/change/"):
        shown = staff.get(f"/admin/mail/mail/{page}").text
        assert "Come back later" in shown and "/reset/" not in shown
    inbox.answer = "250 OK"
    assert inbox.take_all() == []
    with later(minutes=1):
        assert inbox.take()["To"] == "ann@example.org"
    assert "could not be sent" not in staff.get("/moderation/").text
    assert Mail.objects.get().body == ""
    with later(days=8):
        assert inbox.take_all() == []
        outbox.forget_old()
    assert not Mail.objects.exists()


@pytest.mark.parametrize("refusal", ["451 Later", "554 Never"])
def test_asking_again_after_a_failure_sends_one_mail(ann, inbox, client, refusal):
    inbox.answer = refusal
    ask(client)
    inbox.take_all()
    inbox.answer = "250 OK"
    ask(client)
    assert len(inbox.take_all()) == 1
    with later(hours=1):
        assert inbox.take_all() == []


@pytest.mark.parametrize(("refusal", "hours"), [("554 Never", 1), ("451 Later", 25)])
def test_trying_ends_at_a_final_refusal_or_after_a_day(ann, inbox, client, refusal, hours):
    inbox.answer = refusal
    ask(client)
    inbox.take_all()
    inbox.answer = "250 OK"
    with later(hours=hours):
        assert inbox.take_all() == []
    assert list(Mail.objects.failing().values_list("body", "next_try_at")) == [("", None)]


def test_two_processes_send_a_mail_once(ann, inbox):
    passwords.mail_link(ann, "http://testserver")
    for copy in [Mail.objects.get(), Mail.objects.get()]:
        outbox.send(copy)
    assert len(inbox.take_all()) == 1


def test_the_worker_sends_what_a_stopped_site_left(transactional_db, ann, inbox):
    passwords.mail_link(ann, "http://testserver")
    before = set(threading.enumerate())
    tasks.send_mail()
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
    assert [message["To"] for message in inbox.messages] == ["ann@example.org"]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("smtp") / "server.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = ["-subj", "/CN=mail", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", path.with_suffix(".key"), "-out", path]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    return path


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not", "ignore:Session.login_data")
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_goes_encrypted_to_a_trusted_server_with_a_login(
    ann, client, settings, monkeypatch, certificate, security
):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"site", b"secret"), handled=False)

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    options = {
        "starttls": {"tls_context": context, "require_starttls": True},
        # The server knows only of encryption that STARTTLS began.
        "tls": {"ssl_context": context, "auth_require_tls": False},
    }[security]
    with mail_server(settings, authenticator=check, auth_required=True, **options) as inbox:
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "site", "wrong"
        ask(client)
        assert inbox.take_all() == [] and "CERTIFICATE_VERIFY_FAILED" in Mail.objects.get().error
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with later(minutes=1):
            assert inbox.take_all() == [] and "535" in Mail.objects.get().error
        settings.EMAIL_HOST_PASSWORD = "secret"
        with later(minutes=5):
            assert inbox.take()["Subject"] == "Reset your password"
