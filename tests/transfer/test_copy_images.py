"""Only a server on loopback is ever contacted. Refusals are judged before anything is sent."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address, ip_network

import pytest

from blogrec.blog.models import Post
from blogrec.core import outside
from blogrec.core.images import prepare_image
from blogrec.transfer import downloads
from tests.transfer.files import picture

STORED = prepare_image(picture()).url


@pytest.fixture
def server(settings, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            moves = {"/moved": "/a.png", "/loop": "/loop", "/inward": "http://inner.test/a.png"}
            content = {"/a.png": picture(), "/text.png": b"Text", "/big.png": bytes(5000)}
            self.send_response(302 if self.path in moves else 200 if self.path in content else 404)
            self.send_header("Location", moves.get(self.path, ""))
            self.end_headers()
            self.wfile.write(content.get(self.path, b""))

        def log_message(self, *_):
            pass

    server, look_up = HTTPServer(("127.0.0.1", 0), Handler), socket.getaddrinfo
    server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"

    def only_our_server(host, port, *more, **options):
        """A connection looks its address up first, so a broken guard still sends nothing."""
        if (host, port) == ("inner.test", None):
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("10.0.0.1", 0))]
        assert host == "127.0.0.1" and port in (None, server.server_port)
        return look_up(host, port, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_our_server)
    settings.IMAGE_NETWORKS = [ip_network("127.0.0.1")]
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_images_are_fetched_once_and_only_when_asked(load_folder, server, client):
    files = {"a.md": f'![]({server.url}/a.png) <img src="{server.url}/moved"> [A]({server.url}/p)'}
    load_folder(files)
    load_folder(files, "--copy-images", "--dry-run")
    assert not server.asked
    assert "1 updated" in load_folder(files, "--copy-images")
    assert Post.objects.get().body == f'![]({STORED}) <img src="{STORED}"> [A]({server.url}/p)'
    assert client.get(STORED).status_code == 200
    for flags in ([], ["--copy-images"]):
        assert "1 unchanged" in load_folder(files, *flags)
    assert server.asked == ["/a.png", "/moved", "/a.png"]


@pytest.mark.parametrize(
    ("path", "limit", "cause"),
    [
        ("/gone.png", {}, "HTTP 404"),
        ("/text.png", {}, "could not be stored"),
        ("/loop", {}, "too many redirects"),
        ("/inward", {}, "its address is private"),
        ("/big.png", {"MAX_BYTES": 4000}, "larger than"),
        ("/a.png", {"SECONDS_IN_ALL": -1}, "used up"),
        ("/a.png", {"BYTES_IN_ALL": 0}, "used up"),
    ],
)
def test_an_image_that_fails_stays_where_it_is(
    load_folder, server, monkeypatch, path, limit, cause
):
    for name, value in limit.items():
        monkeypatch.setattr(downloads, name, value)
    assert cause in load_folder({"a.md": f"![]({server.url}{path})"}, "--copy-images")
    assert Post.objects.get().body == f"![]({server.url}{path})"


def test_loopback_is_refused_by_default(load_folder, server, settings):
    settings.IMAGE_NETWORKS = []
    assert "is private" in load_folder({"a.md": f"![]({server.url}/a.png)"}, "--copy-images")
    assert not server.asked


def test_which_addresses_are_public():
    private = ["0.0.0.0", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "::1", "fd00::1"]
    private += ["::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::", "fe80::1", "fec0::1"]
    public = ["93.184.215.14", "2606:2800::1"]
    assert [text for text in private + public if outside.is_allowed(ip_address(text))] == public
