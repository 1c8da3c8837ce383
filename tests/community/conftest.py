import pytest
from django.contrib.auth.models import Permission

from tests.community.mailbox import mail_server
from tests.factories import make_post, make_user
from tests.web.api.conftest import api, guest  # noqa: F401


@pytest.fixture
def ann(db):
    return make_user("ann", email="ann@example.org")


@pytest.fixture
def bob(db):
    return make_user("bob")


@pytest.fixture
def post(db):
    return make_post("Hello", author=make_user("writer"))


@pytest.fixture
def moderator(db):
    user = make_user("mod", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="moderate"))
    return user


@pytest.fixture
def inbox(settings):
    with mail_server(settings) as inbox:
        yield inbox
