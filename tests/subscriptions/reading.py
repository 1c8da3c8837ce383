"""Reading mail, and acting on it, as its recipient would."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.factories import command


def text_of(message):
    return message.get_body(["plain"]).get_content().replace("\r\n", "\n")


def token_in(message):
    return re.search(r"token=(\S+)", text_of(message))[1]


def slugs_in(message):
    return re.findall(r"/posts/([^/]+)/", text_of(message))


def digests(inbox, *options):
    command("send_digests", *options)
    messages = inbox.take_all()
    by_address = {message["To"]: message for message in messages}
    assert len(by_address) == len(messages)
    return by_address


def one_click(message):
    """What a mail provider does, by RFC 8058."""
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    url = re.fullmatch(r"<(http\S+)>", message["List-Unsubscribe"])[1]
    answer = Client(enforce_csrf_checks=True).post(url, {"List-Unsubscribe": "One-Click"})
    assert answer.status_code == 200


def upload(owner, text, name="people.csv"):
    file = SimpleUploadedFile(name, text.encode())
    return owner.post("subscribers/import/", {"file": file}, format="multipart")
