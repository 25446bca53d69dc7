"""A file's name and bytes, from disk or from an upload, and what is packed inside it."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from explorer.cached import cached
from explorer.errors import ExplorerError
from explorer.reading.encoding import encoding_note, encoding_of, is_code_page

MAX_BYTES = 250 * 2**20
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ASIDE = re.compile(r"(^|/)(__MACOSX/|\.|readme|licen[cs]e|meta\.)|/$", re.IGNORECASE)
_DOCUMENTS = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a presentation"}


@dataclass(frozen=True, eq=False, repr=False)
class File:
    """A file's name and bytes. Readers get only this, so an upload cannot make them open a path.

    `code_page` is the encoding of its text, unless that is Unicode.
    """

    name: str
    data: bytes
    code_page: str | None = None

    def __post_init__(self) -> None:
        require_size(self.name, len(self.data))

    @classmethod
    def at(cls, path: str | Path) -> "File":
        """Read a file from disk. For a shapefile, read its sidecar files too."""
        found = Path(path).expanduser()
        if not found.is_file():
            raise ExplorerError(f"There is no file {str(path)!r}.")
        require_size(found.name, found.stat().st_size)
        if found.suffix.lower() != ".shp":
            return cls(found.name, found.read_bytes())
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for part in found.parent.iterdir():
                if part.stem == found.stem and part.suffix.lower() in SHAPEFILE_PARTS:
                    archive.writestr(
                        part.name, part.read_bytes() if part == found else cls.at(part).data
                    )
        return cls(found.name, packed.getvalue())

    def beside(self, encoding: str | None) -> "File":
        """As a side file of flows with that option `encoding`. One in UTF-8 stays readable."""
        return replace(self, code_page=encoding) if is_code_page(encoding) else self

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def gunzipped(self) -> "File":
        if not self.data.startswith(b"\x1f\x8b"):
            return self
        with self._unpacking(), gzip.open(io.BytesIO(self.data)) as content:
            data = content.read(MAX_BYTES + 1)
        require_size(f"{self.name}, once unpacked,", len(data))
        return File(re.sub(r"(?i)\.gz$", "", self.name), data, self.code_page)

    @cached
    def members(self) -> list[str]:
        """The files in a zip archive, without read-me and system files. Empty for other files."""
        if not self.data.startswith(b"PK\x03\x04"):
            return []
        with self._unpacking(), zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            entries = archive.infolist()
        require_size(f"{self.name}, once unpacked,", sum(entry.file_size for entry in entries))
        for member in _DOCUMENTS.keys() & {entry.filename for entry in entries}:
            raise ExplorerError(f"{self.name} is {_DOCUMENTS[member]}, and not a file of data.")
        if names := [entry.filename for entry in entries if not _ASIDE.search(entry.filename)]:
            return names
        raise ExplorerError(f"{self.name} holds no data file.")

    def member(self, name: str) -> "File":
        with self.reading_members() as read:
            return read(name)

    @contextmanager
    def reading_members(self) -> Iterator[Callable[[str], "File"]]:
        """`member`, for many: the archive's list is read once."""
        with self._unpacking(), zipfile.ZipFile(io.BytesIO(self.data)) as archive:

            def read(name: str) -> File:
                with archive.open(name) as content:
                    data = content.read(MAX_BYTES + 1)
                return File(PurePosixPath(name).name, data, self.code_page)

            yield read

    @property
    def is_workbook(self) -> bool:
        is_old_excel = self.data.startswith(b"\xd0\xcf\x11\xe0")
        return is_old_excel or not _WORKBOOK_MEMBERS.isdisjoint(self.members)

    @property
    def is_parquet(self) -> bool:
        return self.data.startswith(b"PAR1") and self.data.endswith(b"PAR1")

    def text(self, encoding: str | None, notes: list[str]) -> str:
        encoding = encoding or self.encoding
        if encoding is None:
            raise ExplorerError(f"{self.name} is neither text nor in another supported format.")
        try:
            text = self.data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise ExplorerError(f"{self.name} cannot be read as {encoding}: {error}.") from None
        if encoding.lower() not in ("ascii", "utf-8", "utf-8-sig"):
            notes.append(encoding_note(encoding, self.data))
        # One accent can be typed in two ways, and fixed-width exports pad with NULs.
        text = normalize("NFC", text).removeprefix("\ufeff")
        return text.replace("\0", "") if "\0" in text else text

    @cached
    def encoding(self) -> str | None:
        found = encoding_of(self.data)
        return self.code_page if self.code_page and is_code_page(found) else found

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except ExplorerError:
            raise
        except (
            OSError,
            EOFError,
            RuntimeError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise ExplorerError(f"{self.name} cannot be unpacked: {error}.") from None


def require_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ExplorerError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB.")
