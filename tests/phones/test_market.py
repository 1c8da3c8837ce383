import pytest

from tests.factories import command, make_user
from tests.pages import signed_in
from tests.phones.logs import MARKET, line

PAGE, API = "/dashboard/phones/", "/api/v1/metrics/phones/"


@pytest.fixture
def staff(db):
    return signed_in(make_user("boss", is_staff=True))


def test_only_staff_see_the_market(db, client):
    reader = signed_in(make_user())
    assert client.get(PAGE).status_code == 302
    assert client.get(API).status_code == 401
    assert reader.get(PAGE).status_code == reader.get(API).status_code == 403


def test_the_page_goes_from_empty_to_waiting_to_counted(staff, imported):
    assert "No phone logs yet" in staff.get(PAGE).text
    imported(MARKET)
    assert "not counted yet" in staff.get(PAGE).text
    command("run_job", "phone-share")
    page = staff.get(PAGE).text
    assert "not counted yet" not in page
    assert page.count("<canvas") == 3
    assert all(text in page for text in ("75.0%", "+25.0", "−50.0", "since 2021"))
    assert "75.0%" not in staff.get(PAGE, {"year": 2021}).text


def test_the_api_gives_shares_and_their_change(staff, imported):
    imported(MARKET)
    command("run_job", "phone-share")
    rows = staff.get(API, {"year": 2022, "dimension": "model"}).json()["results"]
    assert [(row["value"], row["count"], row["share"], row["change"]) for row in rows] == [
        ("iPhone", 3, 0.75, 0.25),
        ("HuaWei", 1, 0.25, 0.25),
        ("Meizu", 0, 0, -0.5),
    ]
    assert staff.get(API, {"dimension": "color"}).status_code == 400


def test_many_models_fold_on_the_page_and_stay_text_in_csv(staff, imported):
    odd = [line(n, model=name) for n in (1, 2) for name in ("=1+1", "<b>x</b>")]
    imported(odd + [line(n, model=f"M{n:02}") for n in range(36)])
    command("run_job", "phone-share")
    page = staff.get(PAGE).text
    assert 'Other</th><td class="count">18</td><td class="count">45.0%' in page
    assert "<b>x" not in page
    table = staff.get(API, {"format": "csv"}).text
    assert "2022,model,'=1+1,2,0.05," in table
    assert table.count(",model,") == 38
