"""Many mails over one connection, apart from the outbox so that they never hold it up."""

import logging
import smtplib
from contextlib import suppress

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from blogrec.mail.models import ERROR_LENGTH

logger = logging.getLogger(__name__)


class NotSent(Exception):
    def __init__(self, error: Exception) -> None:
        super().__init__(f"{type(error).__name__}: {error}"[:ERROR_LENGTH])
        of_one_mail = smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError | ValueError
        # The next mail would fare no better.
        self.is_outage = not isinstance(error, of_one_mail)


class Line:
    """Connects when it is first needed. Close it afterwards."""

    def __init__(self) -> None:
        self._backend, self._is_used = get_connection(), False

    def send(self, message: EmailMessage) -> None:
        was_used = self._is_used
        try:
            self._backend.open()
            self._backend.send_messages([message])
        except (OSError, ValueError) as error:
            self.close()
            # Servers end a connection after so many mails, or so long a silence.
            ended = smtplib.SMTPServerDisconnected | smtplib.SMTPSenderRefused
            if was_used and isinstance(error, ended):
                self.send(message)
                return
            failure = NotSent(error)
            logger.error("Could not send mail through %s: %s", settings.EMAIL_HOST, failure)
            raise failure from error
        self._is_used = True

    def close(self) -> None:
        with suppress(OSError):
            self._backend.close()
        self._backend, self._is_used = get_connection(), False
