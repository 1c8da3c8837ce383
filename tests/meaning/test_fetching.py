import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZipFile

import pytest
from django.core.management import CommandError

from blogrec.core.models import JobState
from blogrec.core.registry import JOBS
from blogrec.meaning import text_model, vectors
from deploy.testing.site import Site
from tests.factories import command, make_post
from tests.meaning.looking import ADMIN_PAGE, closest, doctor, embedded, owner
from worker import tasks


class HubHandler(SimpleHTTPRequestHandler):
    """Serves one folder under any model's name."""

    def translate_path(self, path):
        return super().translate_path(path.partition("/resolve/main")[2])

    def end_headers(self):
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(english_model):
    handler = partial(HubHandler, directory=english_model)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def alter(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"altered")


def test_a_converted_model_agrees_with_sentence_transformers(db, english_model):
    command("fetch_model", english_model)
    sentences = [
        "The weather is lovely today.",
        "It's so sunny outside!",
        "He drove to the stadium.",
    ]
    first, second, third = text_model.current().encode(sentences)
    # As printed in that library's README.
    expected = pytest.approx([0.6660, 0.1046, 0.1411], abs=0.02)
    assert [first @ second, first @ third, second @ third] == expected


def test_the_machine_downloads_once_and_mends_its_cache(hub, tmp_path):
    cache = tmp_path / "hub"
    variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(cache)}
    first, second = (Site(tmp_path / name, variables) for name in ("first", "second"))
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(first.command, ["fetch_model"] * 2, ["some/model"] * 2))
    assert [result.returncode for result in both] == [0, 0], both
    assert sum("100% of 91 MB" in result.stderr for result in both) == 1

    truncate(next(cache.rglob("model.safetensors")))
    assert "100% of 91 MB" in first.command("fetch_model", "some/model").stderr

    hub.shutdown()
    hub.server_close()
    result = second.command("fetch_model", "some/model")
    assert result.returncode == 0 and "Downloading" not in result.stderr
    assert len({(site.home / "text-model/current").readlink() for site in (first, second)}) == 1


def test_another_model_embeds_everything_again(own_model, english_model, tmp_path):
    rice, _ = make_post("Cooking rice"), make_post("Watching stars")
    command("run_job", "meaning")
    before = vectors.stamp()
    with pytest.raises(CommandError, match=r"can't be used.*The site keeps sentence-transformers/"):
        command("fetch_model", tmp_path)
    assert vectors.stamp() == before and text_model.current().version == before.version

    command("fetch_model", english_model)
    assert text_model.current().version == text_model.version() != before.version
    assert embedded() == [] and JobState.objects.get(name="meaning").requested
    command("run_job", "meaning")
    assert len(vectors.changed_since(before)) == 2 and closest("a recipe") == rice.pk


@pytest.mark.parametrize(
    ("damage", "name"),
    [
        (truncate, "model.bin"),
        (alter, "model.bin"),
        (os.unlink, "sentencepiece.bpe.model"),
        (truncate, "blogrec-model.json"),
        (lambda path: shutil.rmtree(path.resolve()), ""),
    ],
)
def test_a_damaged_model_is_set_aside_until_fetched_again(own_model, model_folder, damage, name):
    old = make_post("Cooking rice")
    JOBS["meaning"].refresh()
    damage(own_model / name)
    new = make_post("Watching stars")
    JOBS["meaning"].refresh()
    command("run_job", "search-index")
    command("run_job", "meaning")
    assert (text_model.current(), embedded()) == (None, [])
    boss = owner()
    assert "Watching stars" in boss.get("/api/v1/search/", {"q": "stars"}).text
    assert "failed text model It is damaged, so search and suggestions go by words" in doctor()
    assert f"Fix: Run `blogrec fetch_model {model_folder}`" in doctor()

    assert "is damaged" in boss.post(f"{ADMIN_PAGE}fetch/", follow=True).text
    tasks.fetch_model()
    assert embedded() == [old.pk] and "Posts embedded: 1 of 2" in boss.get(ADMIN_PAGE).text
    command("run_job", "meaning")
    assert closest("天文") == new.pk and "2 of 2 posts embedded" in doctor()


def test_a_backup_has_the_vectors_but_not_the_model(model_folder, tmp_path):
    old, new = Site(tmp_path / "old"), Site(tmp_path / "new")
    posts, backup = tmp_path / "posts.jsonl", tmp_path / "site.zip"
    posts.write_text('{"id": "a", "title": "Rice", "text": "Cook it."}\n')
    for arguments in (
        ["migrate"],
        ["import_posts", posts],
        ["fetch_model", model_folder],
        ["run_job", "meaning"],
        ["backup", backup],
    ):
        assert old.command(*arguments).returncode == 0, arguments
    assert not [name for name in ZipFile(backup).namelist() if name.endswith("model.bin")]
    assert new.command("restore", backup).returncode == 0
    assert (
        f"by words alone. Run `blogrec fetch_model {model_folder}`" in new.command("doctor").stdout
    )
    new.command("fetch_model", old.home / "text-model/current")
    assert "1 of 1 posts embedded" in new.command("doctor").stdout
