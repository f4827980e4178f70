#!/usr/bin/env python3
"""Copies small files with Drover, and with rclone copy followed by sync and sha256sum."""
from __future__ import annotations

import argparse
import hashlib
import random
import subprocess
import sys
from pathlib import Path

from harness import Drover, print_table, program, scratch, set_aside, side_by_side

PEER = """"$0" copy --config /dev/null "$1" "$2" && sync && find "$2" -type f -exec sha256sum {} + >"$3" """


def fill(share: Path, count: int) -> None:
    """Files of 1 to 8 KiB, 200 to a folder."""
    chance = random.Random(1)
    for number in range(count):
        folder = share / f"department {number // 2000}" / f"case {number // 200}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"document {number}.bin").write_bytes(chance.randbytes(chance.randint(1024, 8192)))


def hashes(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): hashlib.sha256(file.read_bytes()).digest()
            for file in folder.rglob("*") if file.is_file()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    with scratch() as work:
        drover, share, out = Drover(work), work / "share", work / "out"
        fill(share, options.files)
        expected = hashes(share)
        map_file = drover.map("share", {"type": "FileSource", "directory": share},
                              [{"type": "FileSink", "directory": out}])
        peer = ["sh", "-c", PEER, program("rclone"), str(share), str(out), str(work / "sums")]

        def check_and_clear(name: str) -> None:
            if hashes(out) != expected:
                sys.exit(f"{name} did not make a true copy.")
            set_aside(out)
            drover.forget()

        seconds = side_by_side({"Drover": lambda: drover.run(map_file),
                                "rclone copy, sync, sha256sum": lambda: subprocess.run(peer, check=True)},
                               check_and_clear, options.rounds)

    print_table(["Tool", "Seconds", "Files a second", "Drover's time over this"],
                [[name, time, round(options.files / time), seconds["Drover"] / time] for name, time in seconds.items()])


if __name__ == "__main__":
    main()
