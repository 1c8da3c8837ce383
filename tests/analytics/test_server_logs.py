"""Logs as servers write them, and taking one back."""

import json
from ipaddress import ip_network

import pytest
from django.core.management import CommandError

from analytics.browsing import HitSearch
from analytics.models import LogImport, logs_folder
from tests.analytics.logs import CHROME, access, at, counted
from tests.factories import command

pytestmark = pytest.mark.usefixtures("plain_addresses")


def forwarded(peer, header):
    return access(address=peer).replace("\n", f' "{header}"\n')


def caddy(time="2024-05-17T10:00", status=200, headers=(), **fields):
    request = {"remote_ip": "192.0.2.1", "method": "GET", "uri": "/a", **fields}
    request["headers"] = {"User-Agent": [CHROME], **dict(headers)}
    return json.dumps({"ts": at(time).timestamp(), "request": request, "status": status}) + "\n"


def addresses():
    return sorted(hit["address"] for hit in HitSearch().newest(100))


PROXIED = [
    forwarded("172.16.0.1", "192.0.2.1"),
    forwarded("172.16.0.1", "192.0.2.99, 192.0.2.2, 172.16.0.7"),
    access(address="2001:db8::3, 172.16.0.1"),
    caddy(remote_ip="172.16.0.1", headers={"X-Forwarded-For": ["192.0.2.4"]}),
    forwarded("192.0.2.5", "192.0.2.98"),
    forwarded("192.0.2.6", "-"),
]


def test_behind_a_trusted_proxy_the_forwarded_client_counts(imported, settings):
    settings.TRUSTED_PROXIES = [ip_network("172.16.0.0/12")]
    imported(PROXIED)
    assert addresses() == [*(f"192.0.2.{n}" for n in (1, 2, 4, 5, 6)), "2001:db8::3"]


def test_a_proxy_that_is_not_trusted_is_named_as_the_cause(imported):
    with pytest.raises(CommandError, match=r"line 1: .*BLOGREC_TRUSTED_PROXIES"):
        imported(PROXIED)
    imported([access(), access(), forwarded("192.0.2.5", "10.1.1.1")])
    assert addresses() == ["192.0.2.5", "203.0.113.7", "203.0.113.7"]


def test_a_field_that_names_the_application_is_no_client(imported):
    imported([forwarded("192.0.2.5", "127.0.0.1:8000")])
    assert addresses() == ["192.0.2.5"]


def test_caddys_json(imported):
    lines = [caddy(), caddy(client_ip="192.0.2.2"), caddy(uri="/a.css"), caddy(status=404)]
    said = imported([*lines, '{"level": "info", "msg": "serving"}\n', '{"ts": 1'])
    assert "line 5: it is not a request" in said and "line 6: it is cut short" in said
    assert counted() == {"2024-05-17": [2, 2, 2, 2, 2, 4, 0]}
    assert "added 0 hits" in imported(lines)


def test_a_path_is_one_page_however_it_is_escaped(imported, metrics):
    paths = [r"/\xE8\x8C\xB6/", r"/\xe8\x8c\xb6/", "/%E8%8C%B6/", "/茶/"]
    imported([access(request=f"GET {path}") for path in paths])
    counted()
    answer = json.dumps(metrics("2024-05-17", route="breakdown/", dimension="page"))
    assert answer.count('"/') == 1 and json.dumps("/茶/") in answer


@pytest.mark.parametrize("kept_days", [0, 30])
def test_a_log_that_is_taken_back_leaves_the_figures_of_the_rest(imported, settings, kept_days):
    settings.TRAFFIC_RETENTION_DAYS = kept_days
    imported([access("2024-05-17T10:00"), access("2024-05-17T11:00")])
    imported([access("2024-05-18T10:00")])
    counted()
    assert counted()["2024-05-18"] == [1, 1, 1, 0, 0, 1, 0]
    first, second = LogImport.objects.order_by("pk")
    command("undo_import", "log", first.pk)
    assert counted() == {"2024-05-18": [1, 1, 1, 1, 1, 1, 0]}
    command("undo_import", "log", second.pk)
    assert counted() == {}
    assert "added 1 hits" in imported([access("2024-05-18T10:00")])


def test_hits_that_are_only_left_in_shared_sums_stay(imported, settings, staff):
    settings.TRAFFIC_RETENTION_DAYS = 30
    imported([access("2024-05-17T10:00")])
    imported([access("2024-05-17T11:00")])
    counted()
    before, log = counted(), LogImport.objects.first()
    with pytest.raises(CommandError, match="has to stay"):
        command("undo_import", "log", log.pk)
    url = f"/admin/analytics/logimport/{log.pk}/delete/"
    assert "has to stay" in staff.post(url, {"post": "yes"}).text and counted() == before


def test_taking_back_in_the_admin_site(imported, staff, django_capture_on_commit_callbacks):
    imported([access()])
    with django_capture_on_commit_callbacks(execute=True):
        staff.post(f"/admin/analytics/logimport/{LogImport.objects.get().pk}/delete/", {"post": 1})
    assert counted() == {} and not list(logs_folder().glob("*.parquet"))
