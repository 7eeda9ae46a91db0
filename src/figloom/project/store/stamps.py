"""The mark in each exported file: which picture it shows, and whether it was changed since.

It travels with the file, so it also holds for one that a co-author's figloom wrote.
"""

import io
import re
import struct
import zlib
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from figloom.core import limits
from figloom.core.frozen import frozen

NO_VERSION = "0" * 16
"""The fingerprint of a file that shows no one version."""
_STAMP = re.compile(rb"figloom:([0-9a-f]{16}):([0-9a-f]{16})")
_NO_SEAL = b"0" * 16
_PNG, _PNG_END = b"\x89PNG", 12
_PROPERTIES = "docProps/core.xml"


@frozen
class Stamp:
    fingerprint: str
    is_intact: bool


def stamped(data: bytes, suffix: str, fingerprint: str) -> bytes:
    """A format with no place for a stamp is left as it is."""
    if suffix not in _PLACES:
        return data
    place, mark = _PLACES[suffix], f"figloom:{fingerprint}:".encode()
    data = place(data, mark + _NO_SEAL)
    start = data.rfind(mark) + len(mark)
    if start < len(mark):
        return data
    end, seal = start + len(_NO_SEAL), _seal(data, start)
    if data.startswith(_PNG):
        return data[:start] + seal + _png_text(mark + seal)[-4:] + data[end + 4 :]
    return data[:start] + seal + data[end:]


def stamp_of(data: bytes) -> Stamp | None:
    """The fingerprint outlives editing in draw.io, PowerPoint and Inkscape."""
    if found := _STAMP.match(data, max(data.rfind(b"figloom:"), 0)):
        return Stamp(found[1].decode(), found[2] == _seal(data, found.start(2)))
    try:
        with ZipFile(io.BytesIO(data)) as package, package.open(_PROPERTIES) as properties:
            found = _STAMP.search(properties.read(100_000))
    except (BadZipFile, KeyError, zlib.error):
        return None
    return found and Stamp(found[1].decode(), is_intact=False)


def stamp_at(path: Path) -> Stamp | None:
    return stamp_of(limits.read_bytes(path)) if path.is_file() else None


def _seal(data: bytes, start: int) -> bytes:
    """Of all but the seal itself and its PNG checksum. Git may have changed the line ends."""
    end = start + len(_NO_SEAL) + 4 * data.startswith(_PNG)
    return sha256((data[:start] + data[end:]).replace(b"\r\n", b"\n")).hexdigest()[:16].encode()


def _before_last(anchor: bytes, form: bytes) -> Callable[[bytes, bytes], bytes]:
    def place(data: bytes, mark: bytes) -> bytes:
        head, found, tail = data.rpartition(anchor)
        return head + form % mark + found + tail if found else data

    return place


def _png_text(mark: bytes) -> bytes:
    chunk = b"tEXtComment\0" + mark
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))


def _in_jpeg(data: bytes, mark: bytes) -> bytes:
    header = 4 + int.from_bytes(data[4:6])
    return data[:header] + b"\xff\xfe" + struct.pack(">H", len(mark) + 2) + mark + data[header:]


def _in_package(data: bytes, mark: bytes) -> bytes:
    """PowerPoint keeps the identifier, and drops the archive's comment with its seal."""
    identifier = b"<dc:identifier>%s</dc:identifier></cp:coreProperties>" % mark
    with ZipFile(io.BytesIO(data)) as old, ZipFile(result := io.BytesIO(), "w") as new:
        for entry in old.infolist():
            content = old.read(entry)
            if entry.filename == _PROPERTIES:
                content = content.replace(b"</cp:coreProperties>", identifier)
            new.writestr(entry, content)
        new.comment = mark
    return result.getvalue()


_PLACES: dict[str, Callable[[bytes, bytes], bytes]] = {
    "svg": _before_last(b"</svg>", b"<!-- %s -->\n"),
    "pdf": _before_last(b"startxref", b"%%%s\n"),
    "png": lambda data, mark: data[:-_PNG_END] + _png_text(mark) + data[-_PNG_END:],
    "jpg": _in_jpeg,
    "jpeg": _in_jpeg,
    "tif": lambda data, mark: data + mark,
    "tiff": lambda data, mark: data + mark,
    "pptx": _in_package,
    "drawio": lambda data, mark: re.sub(rb'(<diagram [^>]*?\bid=")[^"]*', rb"\g<1>" + mark, data),
    "tex": lambda data, mark: data + b"%% %s\n" % mark,
    "py": lambda data, mark: data + b"# %s\n" % mark,
}
