import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from blogrec.subscriptions.files import import_subscribers


@pytest.mark.parametrize(
    "header", ["E-mail,Subscribed To Emails", "emailAddress,subscribedToEmails"]
)
def test_a_retyped_header_still_says_who_has_left(db, header):
    text = f"{header}\nann@example.org,true\nbob@example.org,false\n"
    assert import_subscribers(SimpleUploadedFile("list.csv", text.encode())) == (1, 0, 1)
