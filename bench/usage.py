"""What a contender uses: time, processor time and memory. Linux only, since it reads /proc."""
from __future__ import annotations

import os
import resource
import sqlite3
import statistics
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Callable, Iterator, Mapping, NamedTuple


class Usage(NamedTuple):
    """Of the processes that a contender starts. Servers are not counted."""
    seconds: float
    processor: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.processor:.2f} s of processor, {self.megabytes:.0f} MB"


def _descendants(process: str, servers: set[str]) -> Iterator[str]:
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{process}/task"):
            with suppress(OSError):
                for child in set(Path(f"/proc/{process}/task/{thread}/children").read_text().split()) - servers:
                    yield child
                    yield from _descendants(child, servers)


def _kilobytes(process: str, field: str) -> int:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{process}/status").read_text().split(f"{field}:")[1].split()[0])
    return 0


def _processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measured(action: Callable[[], object]) -> Usage:
    servers, done, peaks = set(_descendants("self", set())), threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.2):
            peaks.append(sum(_kilobytes(process, "VmHWM") for process in _descendants("self", servers)))

    os.sync()  # so that nobody pays for an earlier contender's writes
    threading.Thread(target=watch, daemon=True).start()
    start, used = time.monotonic(), _processor_seconds()
    try:
        action()
    finally:
        done.set()
    return Usage(time.monotonic() - start, _processor_seconds() - used, max(peaks) / 1000)


def megabytes_by_tenth(action: Callable[[], object]) -> list[int]:
    """The most memory that the action's processes held in each tenth of its time."""
    servers, done, samples = set(_descendants("self", set())), threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.2):
            samples.append(sum(_kilobytes(process, "VmRSS") for process in _descendants("self", servers)))

    threading.Thread(target=watch, daemon=True).start()
    try:
        action()
    finally:
        done.set()
    return [max(samples[len(samples) * tenth // 10:len(samples) * (tenth + 1) // 10 + 1]) // 1000 for tenth in range(10)]


def in_turn(contenders: Mapping[str, Callable[[], object]], after: Callable[[str], object],
            rounds: int = 3) -> dict[str, Usage]:
    """Each contender's medians, over rounds in which they take turns.

    `after` is called, untimed, with each one's name: it checks the result and clears it away.
    """
    used: dict[str, list[Usage]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, action in contenders.items():
            used[name].append(measured(action))
            print(f"  {name}: {used[name][-1]}", file=sys.stderr)
            after(name)
    return {name: Usage(*map(statistics.median, zip(*each))) for name, each in used.items()}


HEADINGS = ("Seconds", "Processor, s", "Memory, MB", "Drover's speed")


def cells(usage: Usage, drover: Usage) -> tuple[float, float, int, float]:
    return usage.seconds, usage.processor, round(usage.megabytes), usage.seconds / drover.seconds


def rates_by_tenth(state: Path) -> list[int]:
    """Items a second in each tenth of the items of the ledger's last run, from the samples that the run took."""
    with closing(sqlite3.connect(state / "ledger.db")) as ledger:
        samples = ledger.execute(
            "SELECT millis, items FROM samples WHERE run = (SELECT max(id) FROM runs) ORDER BY millis").fetchall()
    tenth = samples[-1][1] / 10

    def reached(items: float) -> float:
        (early, few), (late, many) = next(pair for pair in zip(samples, samples[1:]) if pair[1][1] >= items)
        return float(early + (late - early) * (items - few) / (many - few))

    times = [samples[0][0], *(reached(tenth * count - 1e-6) for count in range(1, 11))]
    return [round(1000 * tenth / (end - start)) for start, end in zip(times, times[1:])]
