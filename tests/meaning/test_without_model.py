import json

import pytest
from django.core.management import CommandError

from blogrec.core.models import Run
from blogrec.core.registry import JOBS
from blogrec.meaning import fetch_state, text_model, vectors
from deploy.hadoop.host import free_ports
from deploy.testing.site import Site
from tests.factories import command, make_post, make_user
from tests.meaning.looking import ADMIN_PAGE, doctor, embedded, owner
from worker import tasks

pytestmark = pytest.mark.django_db

BERT = {"architectures": ["BertModel"], "hidden_act": "gelu", "max_position_embeddings": 512}


def test_the_job_is_quiet_and_doctor_names_the_remedy(client):
    make_post()
    JOBS["meaning"].refresh()
    command("run_job", "meaning")
    command("run_job", "meaning")
    assert list(Run.objects.values_list("state", flat=True)) == ["skipped", "succeeded"]
    assert (text_model.current(), embedded(), list(vectors.passages())) == (None, [], [])
    checks = client.get("/healthz").json()["checks"]
    assert (checks["text model"], checks["job meaning"]) == ("ok", "ok")
    assert "go by words alone. Run `blogrec fetch_model`." in doctor()


def test_a_hub_out_of_reach_is_one_line(tmp_path):
    hub = f"http://127.0.0.1:{free_ports(1)[0]}"
    site = Site(tmp_path, {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(tmp_path / "hub")})
    result = site.command("fetch_model")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert f"{hub} is out of reach" in line and "by words alone" in line


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "it has no config.json"),
        ({"config.json": {"architectures": ["MPNetModel"]}}, "it is a MPNetModel"),
        ({"config.json": []}, "not as expected"),
        ({"config.json": BERT, "modules.json": [{"type": "a.Dense"}]}, "a Dense module"),
        ({"config.json": BERT, "1_Pooling/config.json": {"pooling_mode": "max"}}, "pooling is max"),
        ({"config.json": BERT, "tokenizer.json": {"model": {}}}, "is damaged"),
        ({"blogrec-model.json": {"name": "x"}}, "is damaged"),
    ],
)
def test_a_folder_without_a_usable_model_is_refused(tmp_path, files, cause):
    (tmp_path / "model/1_Pooling").mkdir(parents=True)
    for name, content in files.items():
        (tmp_path / "model" / name).write_text(json.dumps(content))
    with pytest.raises(CommandError, match=cause):
        command("fetch_model", tmp_path / "model")
    assert (text_model.version(), text_model.damage()) == ("", "")


def test_a_mistyped_folder_is_named():
    with pytest.raises(CommandError, match="/no/such/folder is neither a folder nor a model"):
        command("fetch_model", "/no/such/folder")


def test_staff_ask_for_a_fetch_and_see_why_it_failed(settings, tmp_path, client):
    settings.TEXT_MODEL = str(tmp_path)
    client.force_login(make_user(is_staff=True))
    assert client.post(f"{ADMIN_PAGE}fetch/").status_code == 403
    assert client.get(ADMIN_PAGE).status_code == 403

    boss = owner()
    assert boss.get(f"{ADMIN_PAGE}fetch/").status_code == 405
    tasks.fetch_model()
    assert "The last fetch" not in boss.get(ADMIN_PAGE).text
    assert "as soon as it is free" in boss.post(f"{ADMIN_PAGE}fetch/", follow=True).text
    tasks.fetch_model()
    page = boss.get(ADMIN_PAGE).text
    assert "it has no config.json" in page and "Fetch the model" in page


def test_staff_see_progress_and_can_start_again_after_a_kill():
    boss = owner()
    with fetch_state.taking_turns():
        fetch_state.record(fetch_state.Attempt("a/b", 2**20, 2**22))
        assert "1.0\xa0MB / 4.0\xa0MB" in boss.get(ADMIN_PAGE).text
    page = boss.get(ADMIN_PAGE).text
    assert "was interrupted" in page and "Fetch the model" in page
