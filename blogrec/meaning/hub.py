"""A model's files from a Hugging Face hub, through the cache that the machine's homes share."""

from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors


class HubError(Exception):
    pass


def file_of(model: str, name: str, *, again: bool = False) -> Path | None:
    """Asks the hub only about a file that the cache knows nothing of, unless `again`."""
    try:
        if not again and (cached := hub.try_to_load_from_cache(model, name)):
            return Path(cached) if isinstance(cached, str) else None
        return Path(hub.hf_hub_download(model, name, force_download=again))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:
        raise HubError(f"Could not get {model} from {hub.constants.ENDPOINT}: {error}") from error
