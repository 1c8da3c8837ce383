"""deploy/nginx.conf and deploy/systemd/blogrec.env, with only ports and paths changed."""

import shutil
import subprocess
from pathlib import Path

import pytest

from deploy.hadoop.host import free_ports, is_listening, wait_until
from deploy.testing.site import PASSWORD, Client, Site

pytestmark = pytest.mark.servers

DEPLOY = Path(__file__).parents[2] / "deploy"


@pytest.fixture
def site(tmp_path):
    lines = (DEPLOY / "systemd/blogrec.env").read_text().splitlines()
    variables = dict(line.split("=", 1) for line in lines if line.startswith("BLOGREC_"))
    del variables["BLOGREC_HOME"]
    with Site(tmp_path, variables) as site:
        yield site.start()


@pytest.fixture
def nginx(tmp_path, site):
    """Its plain port and its TLS port."""
    plain, secure = free_ports(2)
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    names = "-subj /CN=blog.example -addext subjectAltName=DNS:blog.example,IP:127.0.0.1"
    subprocess.run(f"{certify} {names}".split(), cwd=tmp_path, capture_output=True, check=True)
    example = (DEPLOY / "nginx.conf").read_text()
    for theirs, ours in {
        "listen 80;": f"listen 127.0.0.1:{plain};",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "127.0.0.1:8000": f"127.0.0.1:{site.port}",
        "/etc/letsencrypt/live/blog.example": str(tmp_path),
        "/var/log/nginx": str(tmp_path),
    }.items():
        assert theirs in example
        example = example.replace(theirs, ours)
    spools = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{name}_temp_path {name};" for name in spools)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {paths}\n{example} }}"
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            assert wait_until(lambda: is_listening(secure), 30)
            yield plain, secure
        finally:
            server.terminate()


def test_the_site_works_behind_the_example(site, nginx, tmp_path):
    plain, secure = nginx
    moved = Client(f"http://127.0.0.1:{plain}").get(
        "/hot/", headers={"Host": "blog.example"}, allow_redirects=False
    )
    assert (moved.status_code, moved.headers["Location"]) == (301, "https://blog.example/hot/")

    origin = f"https://127.0.0.1:{secure}"
    browser = Client(origin)
    browser.verify = str(tmp_path / "fullchain.pem")
    page = browser.get("/", headers={"Host": "blog.example"}, allow_redirects=False)
    assert page.status_code == 200
    assert "Strict-Transport-Security" in page.headers
    assert browser.get("/static/admin/css/base.css").headers["Content-Encoding"] == "gzip"

    browser.api("POST", "auth/register/", username="ann", password=PASSWORD)
    session = browser.api("POST", "auth/session/", username="ann", password=PASSWORD)
    assert all(cookie.secure for cookie in browser.cookies)
    browser.headers.update({"X-CSRFToken": session["csrf_token"], "Origin": origin})
    post = browser.api("POST", "posts/", title="你好 C#", body="字" * 50_000, status="published")
    assert "你好 C#" in browser.get(post["url"].removeprefix(origin)).text

    assert browser.get(f"/search/?q={'锁' * 1000}").status_code == 200

    # A monitor on the machine itself needs no TLS.
    assert site.client().get("/healthz", allow_redirects=False).status_code == 200
