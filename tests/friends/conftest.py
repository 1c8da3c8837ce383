import pytest

from blogrec.accounts.models import User
from tests.factories import command

SIX = """\
Tom Cat Hello Hadoop Spring
Cat Hello Spring
Hello Tom Netty Hadoop Cat
Hadoop Tom Hello Netty Spring
Spring Tom Cat Hadoop
Netty Hello Hadoop
"""


@pytest.fixture
def import_friends(db, tmp_path):
    def run(text):
        path = tmp_path / "friends.txt"
        path.write_bytes(text.encode())
        command("import_friends", path)

    return run


@pytest.fixture
def six(import_friends):
    import_friends(SIX)
    return User.objects.in_bulk(field_name="username")
