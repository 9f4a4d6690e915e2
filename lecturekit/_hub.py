"""Find a pretrained model's files, and fetch them from Hugging Face if the user has said so."""

from pathlib import Path
from typing import NamedTuple


class Source(NamedTuple):
    """A model on Hugging Face, with every file that it needs."""

    name: str
    revision: str
    license: str
    megabytes: int
    files: tuple[str, ...]


def paths_of(source: Source, download: bool) -> list[Path]:
    """Return where each of the files is. A model that lacks even one counts as not downloaded."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    name, revision = source.name, source.revision
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in source.files]
    found = [Path(path) for path in cached if isinstance(path, str)]
    if len(found) == len(source.files):
        return found
    model = f"{name} ({source.megabytes} MB)"
    if not download:
        state = "only partly" if found else "not"
        raise FileNotFoundError(f"{model} is {state} on this computer. download=True fetches it.")
    print(f"Downloading {model} from Hugging Face. This is needed only once.", flush=True)
    try:
        return [Path(hf_hub_download(name, file, revision=revision)) for file in source.files]
    except Exception as error:  # The client's network errors share no other base class.
        raise ConnectionError(
            f"The download failed ({type(error).__name__}). Check the network and the free disk "
            "space, and run this again."
        ) from error
