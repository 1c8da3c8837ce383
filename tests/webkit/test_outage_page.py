import pytest
from django.db import OperationalError, connection
from django.test import Client


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/", "/posts/a-post/", "/api/v1/posts/"])
def test_a_failing_database_is_answered_with_503(path):
    def fail(*_):
        raise OperationalError("Lost connection")

    with connection.execute_wrapper(fail):
        response = Client(raise_request_exception=False).get(path)
    assert (response.status_code, response["Retry-After"]) == (503, "30")
    said = response.json()["detail"] if "api" in path else response.text
    assert "database is not answering" in said and "try again in a moment" in said
