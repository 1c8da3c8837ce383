"""A model's files from a Hugging Face hub, through the cache that the machine's homes share."""

import io
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub import errors
from tqdm import tqdm

# It would log each retry, twice. A failure is reported in one line instead.
hub.logging.set_verbosity(logging.ERROR)


class HubError(Exception):
    pass


def file_of(
    model: str, name: str, on_progress: Callable[[int, int], None], *, again: bool = False
) -> Path | None:
    """Asks the hub only about a file that the cache knows nothing of, unless `again`."""
    address = hub.constants.ENDPOINT
    try:
        if not again and (cached := hub.try_to_load_from_cache(model, name)):
            return Path(cached) if isinstance(cached, str) else None
        # The download would retry a hub that is out of reach for minutes, and hide the cause.
        with suppress(errors.RemoteEntryNotFoundError):
            url = hub.hf_hub_url(model, name)
            hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        bar = _bar_calling(on_progress)
        return Path(hub.hf_hub_download(model, name, force_download=again, tqdm_class=bar))
    except errors.RemoteEntryNotFoundError:
        return None
    except errors.HFValidationError as error:
        raise HubError(f"{model} is neither a folder nor a model's name.") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        raise HubError(f"The hub at {address} did not give {model} (HTTP {status}).") from error
    except (httpx2.HTTPError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise HubError(f"The model hub at {address} is out of reach ({cause}).") from error
    except Exception as error:  # The client's other errors share no base class.
        raise HubError(f"Could not download {name} of {model}: {error}") from error


def _bar_calling(on_progress: Callable[[int, int], None]) -> Any:
    """The client tells its progress only to a tqdm class."""

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(
                total=options.get("total"),
                initial=options.get("initial", 0),
                file=io.StringIO(),
                mininterval=1,
            )

        def display(self, *_: Any, **__: Any) -> None:
            on_progress(int(self.n), int(self.total or 0))

    return Bar
