import pytest
from django.contrib.auth.models import Permission

from blogrec.core.models import Run
from tests.factories import make_user

EVERYTHING = ["view_jobstate", "view_run", "change_jobstate"]


@pytest.mark.parametrize(
    ("is_staff", "granted", "statuses"),
    [
        (False, EVERYTHING, [403, 403, 403]),
        (True, [], [403, 403, 403]),
        (True, ["view_jobstate"], [200, 403, 403]),
        (True, EVERYTHING, [200, 200, 202]),
    ],
)
def test_jobs_need_staff_with_permissions(api, is_staff, granted, statuses):
    user = make_user(is_staff=is_staff)
    user.user_permissions.set(Permission.objects.filter(codename__in=granted))
    for caller, expected in [(api(user), statuses), (api(), [401] * 3)]:
        responses = [
            caller.get("jobs/"),
            caller.get("jobs/recommend/runs/"),
            caller.post("jobs/recommend/run/"),
        ]
        assert [response.status_code for response in responses] == expected


def test_staff_see_why_a_run_failed_and_ask_for_another(api):
    admin = api(make_user(is_staff=True, is_superuser=True))
    run = Run.objects.create(job="recommend", state="failed", error="Cut short", log="Trace")
    Run.objects.create(job="other")
    assert admin.listed("jobs/recommend/runs/", "error") == ["Cut short"]
    assert admin.get(f"jobs/recommend/runs/{run.pk}/").json()["log"] == "Trace"
    assert not admin.get("jobs/recommend/").json()["requested"]
    assert admin.post("jobs/recommend/run/").json()["requested"]
    assert admin.post("jobs/unknown/run/").status_code == 404
