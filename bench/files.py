#!/usr/bin/env python3
"""Small files: a copy, the same again unchanged, and a check, each beside rclone."""
from __future__ import annotations

import argparse
import hashlib
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Callable

from harness import Drover, print_table, program, scratch, set_aside
from usage import HEADINGS, cells, in_turn, measured, megabytes_by_tenth, rates_by_tenth

# In the order in which a round takes them. Each Drover command follows the one before it, as each peer does.
WORK = {("Copy", "Drover"): "run",
        ("Unchanged", "Drover"): "run",
        ("Check", "Drover"): "verify",
        ("Copy", "rclone copy, sync, sha256sum"): '"$0" copy share out; sync; find out -type f -exec sha256sum {} + >sums',
        ("Unchanged", "rclone copy"): '"$0" copy share out',
        ("Check", "rclone check --download"): '"$0" check --download share out',
        ("Copy", "cp -a, sync"): "cp -a share out; sync",
        ("Check", "cat, discarded"): "find out -type f -exec cat {} + >/dev/null"}


def fill(share: Path, count: int, largest: int = 8192) -> None:
    """Files of an eighth of that size up to all of it, 200 to a folder."""
    chance = random.Random(1)
    for number in range(count):
        folder = share / f"department {number // 2000}" / f"case {number // 200}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"document {number}.bin").write_bytes(chance.randbytes(chance.randint(largest // 8, largest)))


def hashes(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): hashlib.sha256(file.read_bytes()).digest()
            for file in folder.rglob("*") if file.is_file()}


def compare(drover: Drover, map_file: Path, rounds: int) -> None:
    share, out = drover.work / "share", drover.work / "out"
    expected = hashes(share)

    def contender(tool: str, command: str) -> Callable[[], object]:
        if tool == "Drover":
            return partial(drover.call, command, map_file)
        return partial(subprocess.run, ["sh", "-ec", command, program("rclone")], cwd=drover.work, check=True,
                       capture_output=True)

    def check_and_clear(name: str) -> None:
        if name.startswith("Check"):
            if hashes(out) != expected:
                sys.exit(f"The copy is not true ({name}).")
            set_aside(out)
            drover.forget()

    used = in_turn({f"{work}: {tool}": contender(tool, command) for (work, tool), command in WORK.items()},
                   check_and_clear, rounds)
    print_table(["Work", "Tool", *HEADINGS], [(work, tool, *cells(used[f"{work}: {tool}"], used[f"{work}: Drover"]))
                                              for work, tool in sorted(WORK, key=lambda each: each[0])])


def follow(drover: Drover, map_file: Path, flags: str) -> None:
    copy, memory = partial(drover.run, map_file, JAVA_OPTS=f"-Xmx128m {flags}"), []
    print(flags or "The launcher's flags", measured(lambda: memory.extend(megabytes_by_tenth(copy))), sep=": ")
    print("  Files a second, by tenth:", *rates_by_tenth(drover.work / ".drover"))
    print("  Megabytes, by tenth:", *memory, flush=True)
    shutil.rmtree(drover.work / "out")
    drover.forget()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--largest", type=int, default=8192, help="bytes")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steadiness", action="store_true",
                        help="no peers: one copy in a heap of 128 MB, with its rate and memory in each tenth")
    parser.add_argument("--flags", action="append", help="with --steadiness: one copy for each such set of JVM flags")
    options = parser.parse_args()

    with scratch() as work:
        drover = Drover(work)
        fill(work / "share", options.files, options.largest)
        map_file = drover.map("share", {"type": "FileSource", "directory": "share"},
                              [{"type": "FileSink", "directory": "out"}])
        if options.steadiness:
            for flags in options.flags or [""]:
                follow(drover, map_file, flags)
        else:
            compare(drover, map_file, options.rounds)


if __name__ == "__main__":
    main()
