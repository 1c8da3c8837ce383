"""What a site does with settings that its owner left alone."""

import os
import socket
import subprocess
import sys

import pytest

from tests.factories import make_user


def python(home, code, **variables):
    own = {"BLOGREC_HOME": str(home), "DJANGO_SETTINGS_MODULE": "blogrec.settings"}
    environment = os.environ | {"DATABASE_URL": "", "REDIS_URL": ""} | own | variables
    command = [sys.executable, "-c", f"import django; django.setup()\n{code}"]
    return subprocess.check_output(command, env=environment, text=True, umask=0o022).split()


def test_the_files_of_a_home_made_beforehand_are_private(tmp_path):
    tmp_path.chmod(0o755)
    for name in ("broker.sqlite3", "notes.txt"):
        (tmp_path / name).touch()
        (tmp_path / name).chmod(0o644)
    python(tmp_path, "from django.db import connection; connection.cursor()")
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes.pop("notes.txt") == 0o644
    assert "blogrec.sqlite3" in modes
    assert set(modes.values()) == {0o600}


@pytest.mark.parametrize(
    ("security", "login", "expected"),
    [
        ("tls", "me@mail.example", ["465", "me@mail.example"]),
        ("starttls", "apikey", ["587", "blogrec@blog.example"]),
    ],
)
def test_mail_goes_to_the_usual_port_from_the_owners_address(tmp_path, security, login, expected):
    code = "from django.core import mail\n"
    code += "print(mail.get_connection().port, mail.EmailMessage().from_email)"
    smtp = {"BLOGREC_SMTP_SECURITY": security, "BLOGREC_SMTP_USER": login}
    assert python(tmp_path, code, BLOGREC_HOSTS=".blog.example", **smtp) == expected


def test_the_broker_and_the_cache_check_the_certificate_of_redis(tmp_path):
    code = (
        "from worker.celery import app; from django.core.cache import cache\n"
        "print(int(app.connection().ssl['ssl_cert_reqs']))\n"
        "print(int(cache.client.get_client().connection_pool.make_connection().cert_reqs))"
    )
    assert python(tmp_path, code, REDIS_URL="rediss://127.0.0.1:1/0") == ["2", "2"]


@pytest.mark.django_db
def test_password_guesses_are_limited_while_redis_is_down(client, settings):
    make_user("ann")
    # Bound but not listening, so that connections are refused.
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        redis = {
            "BACKEND": "blogrec.core.redis_cache.RedisCache",
            "LOCATION": f"redis://127.0.0.1:{nobody.getsockname()[1]}/0",
            "OPTIONS": {"IGNORE_EXCEPTIONS": True},
        }
        settings.CACHES = {"default": settings.CACHES["default"] | redis}
        settings.RATE_LIMITS = settings.RATE_LIMITS | {"sign-in": "3/d"}
        guess = {"username": "ann", "password": "guess"}
        answers = [client.post("/sign-in/", guess).status_code for _ in range(5)]
    assert answers == [200, 200, 200, 429, 429]
