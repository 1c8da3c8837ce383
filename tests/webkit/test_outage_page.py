import pytest
from django.db import OperationalError, connection
from django.test import Client

from tests.factories import make_user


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


@pytest.mark.django_db(transaction=True)
def test_a_session_that_cannot_be_saved_is_an_outage_too():
    def fail_to_update(execute, sql, *rest):
        if sql.startswith("UPDATE") and "django_session" in sql:
            raise OperationalError(1114, "The table 'django_session' is full")
        return execute(sql, *rest)

    user = make_user("ann")
    user.set_password("correct horse")
    user.save()
    with connection.execute_wrapper(fail_to_update):
        login = {"username": "ann", "password": "correct horse"}
        response = Client(raise_request_exception=False).post("/sign-in/", login)
    assert response.status_code == 503
    assert "disk is full" in response.text
