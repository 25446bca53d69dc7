"""Finding the papers' data on disk, or fetching it once from its publisher."""

import gzip
import os
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError

Progress = Callable[[int, int], None]  # bytes so far, and in all (0 if the server does not say)
_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Remote:
    """A published file. Where the download is an archive, `members` are the paths to keep of it."""

    file_name: str
    url: str
    sha256: str | None
    read: Callable[[Path], Dataset]
    members: tuple[str, ...] = ()


def cache_folder() -> Path:
    """Where downloads are kept: `EXPLORER_CACHE_DIR`, or the system's place for caches."""
    return Path(os.environ.get("EXPLORER_CACHE_DIR") or pooch.os_cache("hierarchy-explorer"))


def find(file_name: str) -> Path | None:
    """The file in `EXPLORER_DATA_DIR`, or else among earlier downloads."""
    folders = (os.environ.get("EXPLORER_DATA_DIR"), cache_folder())
    paths = (Path(folder).expanduser() / file_name for folder in folders if folder)
    return next((path for path in paths if path.is_file()), None)


def fetch(remote: Remote, progress: Progress | None = None) -> Path:
    """Download a file into the cache atomically, after checking that it is readable.

    Without `progress`, a bar is drawn on standard error.
    """
    kept = cache_folder() / remote.file_name
    bar = True if progress is None else _Bar(progress)
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
            download = pooch.create(scratch, "", registry={"download": remote.sha256})
            download.urls["download"] = remote.url
            downloader = pooch.HTTPDownloader(progressbar=bar, timeout=_TIMEOUT_SECONDS)
            unpacked = Path(scratch, "unpacked", remote.file_name)
            unpacked.parent.mkdir()
            _unpack(remote, Path(download.fetch("download", downloader=downloader)), unpacked)
            if remote.sha256 is None:
                remote.read(unpacked)  # with no checksum, parsing is the check
            for path in list(unpacked.parent.iterdir()):
                path.replace(kept.with_name(path.name))
    except (OSError, ValueError) as error:
        raise ExplorerError(_advice(remote, kept, error)) from error
    return kept


def _unpack(remote: Remote, download: Path, unpacked: Path) -> None:
    if remote.members:
        with tarfile.open(download) as archive:
            for member in archive:
                if member.name in remote.members and (content := archive.extractfile(member)):
                    unpacked.with_name(Path(member.name).name).write_bytes(content.read())
    elif remote.url.endswith(".gz"):
        unpacked.write_bytes(gzip.decompress(download.read_bytes()))
    else:
        shutil.move(download, unpacked)


def _advice(remote: Remote, kept: Path, error: Exception) -> str:
    from requests import HTTPError, RequestException

    if isinstance(error, HTTPError) and error.response is not None:
        cause = f"the server answered {error.response.status_code}"
    elif isinstance(error, RequestException):
        cause = "the connection failed"
    else:
        cause = (
            "what arrived is not the published file"
            if isinstance(error, ValueError)
            else str(error)
        )
    unpack = ", unpack it" if remote.url.endswith(".gz") else ""
    folder = os.environ.get("EXPLORER_DATA_DIR") or kept.parent
    return (
        f"Could not download {remote.file_name}: {cause}. Get {remote.url}{unpack}, and put "
        f"{remote.file_name} in {folder} (or in a folder that EXPLORER_DATA_DIR names)."
    )


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._done, self.total = progress, 0, 0

    def update(self, amount: int) -> None:
        self._done += amount
        self._progress(self._done, self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass
