import io
from contextlib import suppress

from django.core.management import CommandError, call_command
from django.test import Client

from blogrec.meaning import text_model, vectors
from tests.factories import make_user

ADMIN_PAGE = "/admin/meaning/postvectors/"


def doctor():
    output = io.StringIO()
    # It also misses the workers.
    with suppress(CommandError):
        call_command("doctor", stdout=output)
    return " ".join(output.getvalue().split())


def owner():
    client = Client()
    client.force_login(make_user("boss", is_staff=True, is_superuser=True))
    return client


def embedded():
    return vectors.subjects()[0].tolist()


def closest(query):
    ids, subjects = vectors.subjects()
    return ids[(subjects @ text_model.current().encode([query])[0]).argmax()]


def passages_of(post):
    (block,) = vectors.passages([post.pk])
    return [vectors.passage_text(post, number) for number in block.numbers]
