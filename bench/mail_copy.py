#!/usr/bin/env python3
"""A mailbox to another: Drover and mbsync, with a delay on the way to each server."""
from __future__ import annotations

import argparse
import itertools

from harness import Drover, delayed, print_table, scratch, side_by_side
from mailboxes import connection, dovecot, hashes, imap_store, maildir_files, mbsync, office, require


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=float, default=40, help="milliseconds added to a round trip, on each side")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    # The target keeps line ends as they are sent, so that its files can be compared.
    with scratch() as work, dovecot(work / "server", settings="mail_save_crlf = yes") as server, \
            delayed(server.port, options.delay) as old, delayed(server.port, options.delay) as new:
        drover = Drover(work)
        box = server.fill("office", office())
        # The folders come first, since mbsync processes that create them side by side now and then fail.
        users = (server.empty_mailbox(f"target{number}", box.folders) for number in itertools.count())
        target = next(users)

        def ours() -> None:
            connections = {"from": connection(old, box.user), "to": connection(new, target)}
            drover.run(drover.map("copy", {"type": "MailSource", "connection": "from"},
                                  [{"type": "MailSink", "connection": "to"}], connections=connections))

        def stores() -> str:
            return imap_store("far", old, box.user) + imap_store("near", new, target)

        def check(name: str) -> None:
            nonlocal target
            stored = maildir_files(server.maildir(target))
            # mbsync adds a header, so its copies can only be counted.
            require(hashes(stored) == box.hashes if name == "Drover" else len(stored) == box.hashes.total(),
                    f"{name}'s copy is not the mailbox.")
            drover.forget()
            target = next(users)

        seconds = side_by_side({
            "Drover": ours,
            "mbsync": lambda: mbsync(work / target, stores()),
            "mbsync, a process for each folder": lambda: mbsync(work / target, stores(), box.folders),
        }, check, options.rounds)
    print_table(("Mailbox", "Client", "Seconds", "Times Drover's"),
                [(box, who, time, time / seconds["Drover"]) for who, time in seconds.items()])


if __name__ == "__main__":
    main()
