import pytest


@pytest.fixture(scope="module", autouse=True)
def bytecode_is_kept():
    """uv installs none, so each command would otherwise compile all its libraries again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield
