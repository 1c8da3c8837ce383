import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from blogrec.core.models import Run
from tests.factories import favorite, make_post, make_user


@pytest.mark.parametrize(
    ("scope", "method", "path"),
    [
        ("api", "get", "posts/"),
        ("write", "post", "posts/"),
        ("react", "put", "posts/1/like/"),
        ("register", "post", "auth/register/"),
        ("sign-in", "post", "auth/token/"),
        ("sign-in", "post", "auth/session/"),
        ("sign-in", "post", "me/password/"),
    ],
)
def test_rate_limits_say_when_to_retry(member, api, settings, scope, method, path):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {scope: "2/m"}
    with time_machine.travel(2_000_000_000, tick=False):
        responses = [getattr(member, method)(path) for _ in range(3)]
        other = getattr(api(make_user()), method)(path)
    assert [response.status_code == 429 for response in responses] == [False, False, True]
    assert 1 <= int(responses[2]["Retry-After"]) <= 60
    # Owning many accounts must not buy more guesses at a password.
    assert (other.status_code == 429) == path.startswith("auth/")


def test_no_list_makes_more_queries_for_more_rows(api):
    user = make_user(is_staff=True, is_superuser=True)
    caller, seed = api(user), make_post()
    for n in range(4):
        labels = {"category": f"c{n}", "tags": [f"t{n}", "shared"]}
        favorite(user, make_post(author=user, **labels))
        make_post(author=make_user(f"u{n}"), **labels)
        Run.objects.create(job="recommend")

    def queries(path, size):
        with CaptureQueriesContext(connection) as captured:
            assert len(caller.get(path, {"page_size": size}).json()["results"]) == size
        return len(captured)

    for path in [
        *["posts/", "categories/", "tags/", "me/posts/", "me/favorites/", "recommendations/"],
        *[f"posts/{seed.pk}/related/", "jobs/recommend/runs/"],
    ]:
        # The first of each fills what the site keeps in memory.
        queries(path, 1)
        queries(path, 4)
        assert queries(path, 4) == queries(path, 1), path
