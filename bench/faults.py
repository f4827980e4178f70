#!/usr/bin/env python3
"""Kills runs at random moments, cuts and stalls their connections and fills their disk; then counts.

The seed fixes the faults and their delays. Where each lands also depends on the machine's timing.
"""
from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import sqlite3
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import s3
from fault_targets import KINDS, TIMEOUT_MS, Targets, Trial
from harness import LAUNCHER, Drover, background, print_table, scratch
from trouble import Disk, disk

COLUMNS = ("kills", "mid-write", "cuts", "stalls", "full disks", "items", "lost", "doubled", "in doubt", "failed")
KILLS_A_TARGET = 11


class Campaign:
    """One trial's runs, and what they came to."""

    def __init__(self, drover: Drover, trial: Trial, place: Disk, state: Path, chance: random.Random,
                 recovery: bool) -> None:
        self.drover, self.trial, self.place, self.state = drover, trial, place, state
        self.chance, self.recovery = chance, recovery
        self.counts: Counter[str] = Counter()
        self.map = drover.map("faults", trial.source, trial.steps, connections=trial.connections, threads=3,
                              retry={"delay": "20ms", "maxDelay": "300ms", "attempts": 12}, **trial.settings)
        if not recovery:  # or Drover might notice by itself that none of its deliveries is there
            drover.call("run", self.map, "--state", state, "--limit", 20, **s3.ENV)

    def ask(self, query: str) -> int:
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{self.state}/ledger.db?mode=ro", uri=True)) as ledger:
            return int(ledger.execute(query).fetchone()[0] or 0)
        return 0

    def troubled_run(self) -> bool:
        """False once a run has got to its end."""
        writes = "SELECT (SELECT count(*) FROM intents) + (SELECT count(*) FROM receipts)"
        before = self.ask(writes)
        # One kill in six comes while it starts, recovers or lists; the rest, soon after it has begun to write.
        early = self.recovery and self.chance.random() < 1 / 6
        deadline = time.monotonic() + (self.chance.uniform(0.6, 1.6) if early else 60)
        fault = self.chance.choice(["cuts", "cuts", "stalls", "full disks", "", "", "", ""]) if self.recovery else ""
        command = [LAUNCHER, "run", self.map, "--state", self.state]
        with background(command, self.drover.work / "runs.log", env={**os.environ, **s3.ENV}) as run:
            while run.poll() is None and time.monotonic() < deadline and self.ask(writes) <= before:
                time.sleep(0.003)
            if run.poll() is None and not early:
                self.inflict(fault)
                time.sleep(self.chance.uniform(0, self.chance.choice([0.01, 0.15])) if self.recovery else 0)
            run.kill()
            ended = run.wait()
        self.place.free()
        if ended < 0:
            self.counts["kills"] += 1
            self.counts["mid-write"] += self.ask("SELECT count(*) FROM intents") > 0
        elif ended > 1 and not fault:
            sys.exit(f"A run exited {ended} untroubled:\n{(self.drover.work / 'runs.log').read_text()[-1500:]}")
        if not self.recovery:
            self.trust_intents()
        return ended not in (0, 1)

    def inflict(self, fault: str) -> None:
        if fault == "full disks" and self.place.can_fill:
            self.place.fill()
            time.sleep(0.1)
        elif fault == "cuts":
            for way in self.trial.links:
                way.cut()
            time.sleep(0.2)
        elif fault == "stalls":
            for way in self.trial.links:
                way.stall(1.3 * TIMEOUT_MS / 1000)
            time.sleep(self.chance.uniform(0.3, 1.5) * TIMEOUT_MS / 1000)
        else:
            return
        self.counts[fault] += 1

    def trust_intents(self) -> None:
        """Takes every unconfirmed write for delivered, as a tool without recovery would."""
        with closing(sqlite3.connect(self.state / "ledger.db")) as ledger, ledger:
            columns = ", ".join(column[1] for column in ledger.execute("PRAGMA table_info(receipts)"))
            ledger.execute(f"INSERT OR REPLACE INTO receipts SELECT {columns} FROM intents")
            ledger.execute("DELETE FROM intents")

    def finish(self) -> None:
        done = self.drover.call("run", self.map, "--state", self.state, "--json", expect=None, **s3.ENV)
        summary = json.loads(done.stdout)
        if done.returncode:
            print(done.stdout, file=sys.stderr)
        found, expected = self.trial.read(), self.trial.expected
        self.counts.update({"items": expected.total(), "lost": (expected - found).total(),
                            "doubled": (found - expected).total(), "in doubt": summary.get("inDoubt", 0),
                            "failed": summary.get("failed", 0) + summary.get("pending", 0)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sinks", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--kills", type=int, default=22, help="for each sink")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep-disk", action="store_true", help="mount nothing, and so fill no disk")
    parser.add_argument("--without-recovery", action="store_true", help="to show that losses are noticed")
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = {}
    with scratch() as work, ExitStack() as stack:
        drover, targets = Drover(work), Targets(work, stack)
        place = stack.enter_context(disk(work / "disk", small=not options.keep_disk))
        for kind in options.sinks:
            chance, total, number = random.Random(f"{options.seed} {kind}"), totals.setdefault(kind, Counter()), 0
            while total["kills"] < options.kills:
                number += 1
                out, state = place.root / f"{kind}-{number}", place.root / "state"
                campaign = Campaign(drover, getattr(targets, kind)(out), place, state, chance, not options.without_recovery)
                while campaign.counts["kills"] < min(KILLS_A_TARGET, options.kills - total["kills"]) and campaign.troubled_run():
                    pass
                campaign.finish()
                total.update(campaign.counts)
                print(f"  {out.name}: {dict(campaign.counts)}", file=sys.stderr)
                for folder in (out, state):
                    shutil.rmtree(folder, ignore_errors=True)
    totals["all"] = sum(totals.values(), Counter())
    print_table(("sink", *COLUMNS), ((kind, *(total[name] for name in COLUMNS)) for kind, total in totals.items()))
    sys.exit(1 if any(totals["all"][name] for name in ("lost", "doubled", "failed")) else 0)


if __name__ == "__main__":
    main()
