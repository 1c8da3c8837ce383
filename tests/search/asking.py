"""Searching through the API, as the tests' readers do."""

from django.test import Client

from blogrec.core.registry import JOBS
from tests.factories import command
from tests.pages import signed_in


def rebuild():
    command("run_job", "search-index")


def tick():
    JOBS["search-index"].refresh()


def ask(q, viewer=None, route="", **parameters):
    client = signed_in(viewer) if viewer else Client()
    response = client.get(f"/api/v1/search/{route}", {"q": q, **parameters})
    assert response.status_code == 200, response.text
    return response.json()


def found(q, viewer=None, **parameters):
    return [post["title"] for post in ask(q, viewer, **parameters)["results"]]
