"""Things that go wrong on demand: a network link, and a disk."""
from __future__ import annotations

import os
import socket
import struct
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Iterator

from harness import HOST


class Link:
    """A proxy to a port. It is slow enough for a kill to land in the middle of an exchange."""

    def __init__(self, listener: socket.socket, far_port: int) -> None:
        self.port: int = listener.getsockname()[1]
        self._sockets: set[socket.socket] = set()
        self._stalled_until = 0.0
        threading.Thread(target=self._accept, args=(listener, far_port), daemon=True).start()

    def cut(self) -> None:
        """Breaks every connection. What is on the way is lost."""
        for each in list(self._sockets):
            with suppress(OSError):
                each.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                each.shutdown(socket.SHUT_RDWR)

    def stall(self, seconds: float) -> None:
        """Holds everything back, and then delivers it, even if its sender has given up or died."""
        self._stalled_until = time.monotonic() + seconds

    def _accept(self, listener: socket.socket, far_port: int) -> None:
        with suppress(OSError):
            while True:
                ends = (listener.accept()[0], socket.create_connection((HOST, far_port)))
                for source, sink in (ends, ends[::-1]):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._sockets.add(source)
                    threading.Thread(target=self._relay, args=(source, sink), daemon=True).start()

    def _relay(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while chunk := source.recv(1 << 16):
                time.sleep(max(0.002, self._stalled_until - time.monotonic()))
                sink.sendall(chunk)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)
        self._sockets.discard(source)


@contextmanager
def link(far_port: int) -> Iterator[Link]:
    with socket.create_server((HOST, 0)) as listener:
        yield Link(listener, far_port)


class Disk:
    """A folder that can be made to run out of space, if it has a small file system to itself."""

    def __init__(self, root: Path, can_fill: bool) -> None:
        self.root = root
        self.can_fill = can_fill

    def fill(self) -> None:
        with suppress(OSError), open(self.root / "ballast", "wb", buffering=0) as ballast:
            while ballast.write(bytes(1 << 20)):
                pass

    def free(self) -> None:
        (self.root / "ballast").unlink(missing_ok=True)


@contextmanager
def disk(root: Path, small: bool) -> Iterator[Disk]:
    """Only root can mount the small file system."""
    root.mkdir()
    mounted = small and os.geteuid() == 0
    if mounted:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "drover-faults", root], check=True)
    try:
        yield Disk(root, mounted)
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", root], check=True)
