#!/usr/bin/env python3
"""Times the console's pages on a ledger of a million items, a tenth of them failed, in a 128 MB heap."""
from __future__ import annotations

import os
import sqlite3
import sys
import time
import urllib.request
from contextlib import closing

from harness import HOST, LAUNCHER, Drover, background, free_port, print_table, scratch, wait_until
from ledger import ITEMS, fill

TOKEN = "only-for-this-benchmark"
FAILED = ITEMS // 10


def main() -> None:
    with scratch() as work:
        fill(Drover(work))
        with closing(sqlite3.connect(work / ".drover" / "ledger.db")) as database, database:
            database.execute("UPDATE items SET state = 'failed', cause = 'cause-' || (id % 7), error = 'Failed.'"
                             " WHERE id % 10 = 1")
            (run,) = database.execute("SELECT '/runs/' || name FROM runs").fetchone()
        port = free_port()

        def fetch(path: str) -> str:
            request = urllib.request.Request(f"http://{HOST}:{port}{path}", headers={"Authorization": f"Bearer {TOKEN}"})
            with urllib.request.urlopen(request) as answer:
                return str(answer.read().decode())

        def milliseconds(path: str, expected: str) -> int:
            times = []
            for _ in range(3):
                start = time.monotonic()
                if expected not in fetch(path):
                    sys.exit(f"{path} does not show {expected}.")
                times.append(time.monotonic() - start)
            return round(1000 * sorted(times)[1])

        environment = {**os.environ, "DROVER_TOKEN": TOKEN, "JAVA_OPTS": "-Xmx128m"}
        with background([LAUNCHER, "serve", "--maps", work, "--port", port], work / "log", cwd=work, env=environment):
            wait_until(lambda: fetch("/healthz"), "the worker")
            pages = (
                ("Overview", "/", f"{ITEMS:,}"),
                ("A run, with its failures by cause", run, "cause-6"),
                ("The last page of its items", f"{run}/items?after={ITEMS - 50}", "999/document-"),
                ("The items of one cause", f"{run}/items?cause=cause-3", "Failed."),
                ("The items in a state that none has", f"{run}/items?state=vanished", "No item matches"),
                ("One item", f"{run}/items/{ITEMS}", "SHA-256"),
                ("Search by key", "/search?q=999/document-999.txt", "out/document-999.txt.999"),
                ("Search by a part of a name", "/search?q=999-document-999", "out/document-999.txt.999"),
            )
            print_table(("Page", "Milliseconds"), [(name, milliseconds(path, text)) for name, path, text in pages])
            if fetch(f"/api{run}/report?state=failed").count("\n") != FAILED:
                sys.exit("The report does not hold every failure.")


if __name__ == "__main__":
    main()
