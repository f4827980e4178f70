#!/usr/bin/env python3
"""Holds the default threads and batch size against others, for near and far sources and small and large items."""
from __future__ import annotations

import argparse
from functools import partial

from files import fill
from harness import Drover, Json, delayed, print_table, scratch, set_aside, side_by_side
from mailboxes import connection, dovecot, heavy, office

SETTINGS = ["", "--threads 2", "--threads 4", "--threads 8", "--batch-size 50", "--batch-size 1000"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rows = []
    with scratch() as work, dovecot(work / "server") as server, delayed(server.port, 100) as far:
        drover = Drover(work)
        fill(work / "small", 30_000)
        fill(work / "large", 80, 20_000_000)
        server.fill("office", office())
        server.fill("heavy", heavy())
        mail: Json = {"type": "MailSource", "connection": "mail"}
        cases: dict[str, tuple[Json, Json]] = {
            "30,000 small local files": ({"type": "FileSource", "directory": "small"}, {}),
            "80 local files of about 11 MB": ({"type": "FileSource", "directory": "large"}, {}),
            "5,000 messages, 100 ms away": (mail, {"mail": connection(far, "office")}),
            "40 messages of 10 MB, 100 ms away": (mail, {"mail": connection(far, "heavy")})}

        def clear(_: str) -> None:
            set_aside(work / "out")
            drover.forget()

        for name, (source, connections) in cases.items():
            job = drover.map("sweep", source, [{"type": "FileSink", "directory": "out"}], connections=connections)
            seconds = side_by_side({flags: partial(drover.run, job, *flags.split()) for flags in SETTINGS}, clear, options.rounds)
            rows.append((name, *seconds.values(), seconds[""] / min(seconds.values())))
    print_table(["Work", "Defaults", *SETTINGS[1:], "Defaults over the best"], rows)


if __name__ == "__main__":
    main()
