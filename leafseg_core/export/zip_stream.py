"""A ZIP file that is handed on piece by piece as it is written, so that it is never whole in memory."""

import time
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo


class ZipStream:
    def __init__(self) -> None:
        self._pipe = _Pipe()
        self._zip = ZipFile(self._pipe, "w")

    def write(self, name: str, data: bytes | str) -> None:
        """Text is compressed. Pictures and workbooks are so already."""
        member = ZipInfo(name, time.localtime()[:6])
        member.external_attr = 0o644 << 16
        self._zip.writestr(member, data, ZIP_DEFLATED if isinstance(data, str) else ZIP_STORED, compresslevel=1)

    def drain(self) -> bytes:
        """The bytes since the last call."""
        pieces, self._pipe.pieces = self._pipe.pieces, []
        return b"".join(pieces)

    def close(self) -> bytes:
        """The last bytes."""
        self._zip.close()
        return self.drain()


class _Pipe:
    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self.pieces.append(data)
        return len(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...
