"""Reset links go to an account's email, so a session or token alone can't change it."""

import pytest
import time_machine
from django.utils import timezone
from rest_framework.test import APIClient

from blogrec.accounts.actions import issue_token
from tests.factories import PASSWORD, make_user
from tests.pages import signed_in

OLD, NEW = "old@example.org", "new@example.org"


def on_the_page(user, **fields):
    return signed_in(user).post("/me/profile/", fields, headers={"Accept-Language": "zh-CN"})


def in_the_api(user, **fields):
    headers = {"Authorization": f"Token {issue_token(user)}", "Accept-Language": "zh-CN"}
    return APIClient().patch("/api/v1/me/", fields, format="json", headers=headers)


@pytest.fixture(params=[on_the_page, in_the_api])
def change(request):
    return request.param


@pytest.fixture
def user(db):
    return make_user(email=OLD)


def stored(user):
    user.refresh_from_db()
    return user.email, user.nickname


def test_only_a_change_of_email_takes_the_password(user, change):
    for email in (NEW, ""):
        assert "修改邮箱需要输入当前密码" in change(user, email=email, nickname="A").text
    assert "当前密码不正确" in change(user, email=NEW, current_password="wrong").text
    assert stored(user) == (OLD, "")
    change(user, email=OLD, nickname="A")
    assert stored(user) == (OLD, "A")
    assert PASSWORD not in change(user, email=NEW, nickname="B", current_password=PASSWORD).text
    assert stored(user) == (NEW, "B")


def test_an_account_without_a_password_is_not_asked_for_one(user, change):
    user.set_unusable_password()
    user.save()
    change(user, email=NEW)
    assert stored(user) == (NEW, "")


def test_guesses_count_as_sign_ins(user, change, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"sign-in": "1/m"}
    with time_machine.travel(timezone.now(), tick=False):
        change(user, email=NEW, current_password="wrong")
        refused = change(user, email=NEW, current_password=PASSWORD)
        change(user, email=OLD, nickname="A")
    assert refused.status_code == 429 and PASSWORD not in refused.text
    assert stored(user) == (OLD, "A")
