import pytest

from tests.factories import make_user


@pytest.fixture
def owner(api):
    return api(make_user("boss", is_staff=True, is_superuser=True))
