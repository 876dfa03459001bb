"""Makes a member of a ZIP archive from pieces that were deflated apart, so that each can be used again."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

LAST_BLOCK = b"\x03\x00"
"""Empty, and ends a deflate stream (RFC 1951)."""

POLYNOMIAL, ONE = 0xEDB88320, 1 << 31
"""CRC-32 writes its polynomials with the lowest power in the highest bit."""


class Digest(NamedTuple):
    """What an archive needs to know of a piece's plain bytes."""

    length: int
    crc: int
    shift: int
    """The factor that carries the CRC of what comes before a piece over its length."""


def deflated(plain: bytes) -> tuple[bytes, Digest]:
    packer, crc = zlib.compressobj(1, wbits=-zlib.MAX_WBITS), zlib.crc32(plain)
    packed = packer.compress(plain) + packer.flush(zlib.Z_FULL_FLUSH)
    return packed, Digest(len(plain), crc, zlib.crc32(plain, ONE) ^ crc)


def _product(a: int, b: int) -> int:
    """Modulo the polynomial. It gives zlib's crc32_combine, which Python does not offer."""
    product = 0
    for bit in range(32):
        product ^= b if a & (ONE >> bit) else 0
        b = (b >> 1) ^ (POLYNOMIAL if b & 1 else 0)
    return product


class Member:
    def __init__(self, file: IO[bytes], part: IO[bytes]) -> None:
        self._file, self._part = file, part
        self.length = self.crc = 0

    def add(self, packed: bytes, digest: Digest) -> int:
        """Returns where in the archive the piece stands."""
        start = self._file.tell()
        self._part.write(packed)
        self.length, self.crc = self.length + digest.length, _product(self.crc, digest.shift) ^ digest.crc
        return start


@contextmanager
def pieced_member(archive: ZipFile, file: IO[bytes], name: str) -> Iterator[Member]:
    """zipfile takes no deflated bytes, so they go in as a stored member, whose header is then put right."""
    info = ZipInfo(name)
    with archive.open(info, "w") as part:
        yield (member := Member(file, part))
        part.write(LAST_BLOCK)
    info.compress_type, info.file_size, info.CRC = ZIP_DEFLATED, member.length, member.crc
    end = file.tell()
    file.seek(info.header_offset)
    file.write(info.FileHeader())
    file.seek(end)
