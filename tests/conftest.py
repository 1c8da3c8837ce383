import gc
import pkgutil
import uuid

import hypothesis
import pytest
from django.conf import settings as django_settings
from django.contrib.auth.models import Permission
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.test import override_settings

from hadoop.runners.local import ForkingRunner
from tests.api import Api
from tests.factories import make_post, make_user
from tests.mail.mailbox import mail_server
from worker.stages import LocalRunner

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40
)
hypothesis.settings.load_profile("seeded")
# As the product's own commands do.
gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """So that `make test` never downloads it."""
    for item in items:
        if "model_folder" in item.fixturenames:
            item.add_marker("model")


@pytest.fixture(autouse=True)
def own_static_files(monkeypatch):
    """A live server would answer for them itself, and it knows no hashed address."""
    monkeypatch.setattr(StaticFilesHandler, "_should_handle", lambda *_: False)


@pytest.fixture(autouse=True)
def no_expiry(monkeypatch):
    """Or a page would make more queries whenever a minute ends in the middle of a test."""
    monkeypatch.setattr("recommend.web.read_next.SHARED_SECONDS", 10**12)


@pytest.fixture(autouse=True)
def isolated_state(settings, tmp_path):
    """Each test gets job files and cache keys of its own."""
    settings.JOB_FOLDER = tmp_path / "jobs"
    settings.MODEL_FOLDER = tmp_path / "text-model"
    settings.MEDIA_ROOT = tmp_path / "uploads"
    settings.IMAGE_COPIES = tmp_path / "image-copies"
    settings.CACHES = {"default": settings.CACHES["default"] | {"KEY_PREFIX": uuid.uuid4().hex}}


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    """The real text model, converted once. For a site in another process: `fetch_model` it."""
    from blogrec.meaning.fetching import install

    with override_settings(MODEL_FOLDER=tmp_path_factory.mktemp("text-model")):
        install(django_settings.TEXT_MODEL)
        return (django_settings.MODEL_FOLDER / "current").resolve()


@pytest.fixture
def real_model(settings, isolated_state, model_folder):
    """Gives the site the real text model, in files that tests share."""
    settings.MODEL_FOLDER.mkdir()
    (settings.MODEL_FOLDER / "current").symlink_to(model_folder)


@pytest.fixture(autouse=True)
def stages_in_this_process(request, monkeypatch):
    """The same jobs under mrjob's inline runner, without a second of imports for each stage.

    The pipeline's own tests, and those with real servers, keep its subprocesses.
    """
    if request.path.parent.name in ("worker", "operations") or any(
        request.node.get_closest_marker(name) for name in ("hadoop", "servers")
    ):
        return

    def launch(runner, stage, arguments, *_):
        options = [f"--{name}={value}" for name, value in stage.options.items()]
        scratch = f"--local-tmp-dir={runner.workspace.scratch}"
        job = pkgutil.resolve_name(stage.job_class)(["--no-conf", scratch, *options, *arguments])
        with ForkingRunner(processes=1, **job._runner_kwargs()) as inline:
            inline.run()
            return inline.counters()

    monkeypatch.setattr(LocalRunner, "_launch", launch)


@pytest.fixture
def api(db):
    return Api


@pytest.fixture
def guest(api):
    return api()


@pytest.fixture
def member(api):
    return api(make_user("member"))


@pytest.fixture
def ann(db):
    return make_user("ann", email="ann@example.org")


@pytest.fixture
def bob(db):
    return make_user("bob")


@pytest.fixture
def post(db):
    return make_post("Hello", author=make_user("writer"))


@pytest.fixture
def moderator(db):
    user = make_user("mod", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="moderate"))
    return user


@pytest.fixture
def inbox(settings):
    with mail_server(settings) as inbox:
        yield inbox
