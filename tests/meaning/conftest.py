import pytest

from blogrec.meaning import hub
from tests.factories import command


@pytest.fixture
def own_model(db, model_folder, settings):
    """The site's own copy of the real model, which the test may damage. Gives its folder."""
    command("fetch_model", model_folder)
    return settings.MODEL_FOLDER / "current"


@pytest.fixture(scope="session")
def english_model(model_folder, tmp_path_factory):
    """A folder in the hub's layout with a second real model, whose tokens are WordPiece."""
    folder = tmp_path_factory.mktemp("models") / "english"
    (folder / "1_Pooling").mkdir(parents=True)
    names = ["config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"]
    for name in [*names, "tokenizer.json", "model.safetensors"]:
        cached = hub.file_of("sentence-transformers/all-MiniLM-L6-v2", name, lambda *_: None)
        (folder / name).symlink_to(cached)
    return folder
