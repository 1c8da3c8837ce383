import uuid

import hypothesis
import pytest

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_state(settings, tmp_path):
    """Each test gets job files and cache keys of its own."""
    settings.JOB_FOLDER = tmp_path / "jobs"
    settings.MEDIA_ROOT = tmp_path / "uploads"
    settings.CACHES = {"default": settings.CACHES["default"] | {"KEY_PREFIX": uuid.uuid4().hex}}
