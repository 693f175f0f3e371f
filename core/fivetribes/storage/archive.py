"""The members of a ZIP archive, even one that has lost its end."""

import os
import struct
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, BinaryIO

from fivetribes.contract.soundness import require
from fivetribes.translation import tr

# Each member begins with a signature, its method, its CRC, its two sizes and the lengths of two more fields.
_HEADER = struct.Struct("<4s4xH4xIIIHH")
_SIGNATURE = b"PK\x03\x04"
_ZIP64_SIZES, _SEE_ZIP64 = struct.Struct("<4xQQ"), 0xFFFFFFFF


class Archive:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self.size = file, file.seek(0, os.SEEK_END)
        self.entries = {entry.filename: entry for entry in self._listed() or self._scanned()}

    def open(self, entry: zipfile.ZipInfo) -> IO[bytes]:
        """It gives no more than the size that the entry declares, and checks the CRC at the end."""
        usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        require(usual, tr("{filename} is compressed by a method other than Deflate", filename=entry.filename))
        self._file.seek(entry.header_offset)
        *_, name_size, extra_size = _HEADER.unpack(self._file.read(_HEADER.size))
        start = self._file.seek(name_size + extra_size, os.SEEK_CUR)
        require(
            start + entry.compress_size <= self.size, tr("{filename} is cut short", filename=entry.filename)
        )
        return zipfile.ZipExtFile(self._file, "r", entry)  # type: ignore[return-value]

    def _listed(self) -> list[zipfile.ZipInfo]:
        """By the directory at the end of the file."""
        with suppress(zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
            return zipfile.ZipFile(self._file).infolist()
        return []

    def _scanned(self) -> Iterator[zipfile.ZipInfo]:
        """By stepping from one member's own header to the next."""
        offset = self._file.seek(0)
        with suppress(struct.error):  # the file ends in a header
            while offset < self.size:
                self._file.seek(offset)
                signature, method, crc, packed, size, *lengths = _HEADER.unpack(self._file.read(_HEADER.size))
                if signature != _SIGNATURE:
                    return
                name, extra = map(self._file.read, lengths)
                if size == _SEE_ZIP64:
                    size, packed = _ZIP64_SIZES.unpack_from(extra)
                entry = zipfile.ZipInfo(name.decode("latin-1"))
                entry.header_offset, entry.compress_type, entry.CRC = offset, method, crc
                entry.compress_size, entry.file_size = packed, size
                offset = self._file.tell() + packed
                yield entry
