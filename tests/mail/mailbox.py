"""A real SMTP server on loopback."""

import email.policy
import socket
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from blogrec.mail import outbox


class Inbox:
    def __init__(self):
        self.messages, self.answer = [], "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answer.startswith("250"):
            parsed = email.message_from_bytes(envelope.content, policy=email.policy.default)
            self.messages.append(parsed)
        return self.answer

    def take_all(self):
        """What has come since the last look, once the outbox has had its turn."""
        outbox.send_due()
        messages, self.messages = self.messages, []
        return messages

    def take(self):
        (message,) = self.take_all()
        return message


@contextmanager
def mail_server(settings, **options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = Controller(
        Inbox(), "127.0.0.1", port, server_hostname="localhost", ready_timeout=30, **options
    )
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
    settings.EMAIL_USE_TLS = "tls_context" in options
    settings.EMAIL_USE_SSL = "ssl_context" in options
    try:
        yield server.handler
    finally:
        server.stop()
