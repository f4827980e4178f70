#!/usr/bin/env python3
"""Times status, where and each kind of report on a ledger of a million items, in a 128 MB heap.

The ledger is that of a real run of 1,000 files, whose rows are then multiplied in SQL.
"""
from __future__ import annotations

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from harness import Drover, print_table, scratch, timed

FILES = 1000
COPIES = 1000
ITEMS = FILES * COPIES


def multiply(ledger: Path) -> None:
    shifted = f"{{}} + n * {FILES}"
    changes = {
        "items": {"id": shifted.format("id"), "key": "n || '/' || key", "label": "n || '/' || label"},
        "receipts": {"item": shifted.format("item"), "document": "n || '/' || document",
                     "target": "target || '.' || n", "name": "n || '-' || name"},
    }
    with closing(sqlite3.connect(ledger)) as database, database:
        for table, changed in changes.items():
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            database.execute(f"""
                WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {COPIES - 1})
                INSERT INTO {table} SELECT {", ".join(changed.get(name, name) for name in columns)}
                FROM copies CROSS JOIN {table}""")
        database.execute(f"UPDATE runs SET listed = {ITEMS}, delivered = {ITEMS}, documents = {ITEMS}")


def fill(drover: Drover) -> Path:
    """Makes the ledger, and gives its map."""
    work = drover.work
    (work / "share").mkdir()
    for number in range(FILES):
        (work / "share" / f"document-{number}.txt").write_text(str(number))
    map_file = drover.map("large", {"type": "FileSource", "directory": "share"},
                          [{"type": "FileSink", "directory": "out"}])
    drover.run(map_file)
    multiply(work / ".drover" / "ledger.db")
    return map_file


def lines(path: Path) -> int:
    with open(path, "rb") as text:
        return sum(1 for _ in text)


def main() -> None:
    with scratch() as work:
        drover = Drover(work)
        map_file = fill(drover)

        def measure(*command: object) -> float:
            return timed(lambda: drover.call(command[0], map_file, *command[1:], JAVA_OPTS="-Xmx128m"))

        rows: list[tuple[str, float]] = [
            ("`status`", measure("status")),
            ("`where`, by key", measure("where", "999/document-999.txt")),
            ("`where`, by a part of a name", measure("where", "999-document-999")),
        ]
        report = work / "report"
        for kind, expected in (("jsonl", ITEMS), ("csv", ITEMS + 1), ("sha256sum", ITEMS), ("html", None)):
            rows.append((f"`report --format {kind}`", measure("report", "--format", kind, "--output", report)))
            if not (lines(report) == expected if expected else f"{ITEMS:,}" in report.read_text()):
                sys.exit(f"The {kind} report does not cover {ITEMS} items.")
        print_table(("Command", "Seconds"), rows)
        print(f"\nThe ledger is {(work / '.drover' / 'ledger.db').stat().st_size >> 20} MiB.")


if __name__ == "__main__":
    main()
