"""Generated mailboxes, a Dovecot that serves them, and mbsync as a peer."""
from __future__ import annotations

import base64
import grp
import hashlib
import imaplib
import os
import pwd
import random
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import formatdate
from pathlib import Path
from typing import Iterable, Iterator

from harness import HOST, Json, background, free_port, program, wait_for_port

PASSWORD = "bench-password"
# Percent of an office mailbox in each folder.
SHARES = {"INBOX": 40, "Sent": 18, "Customers": 14, "Suppliers": 12, "Projects": 6, "Invoices": 4,
          "Travel": 4, "Drafts": 2}
VOCABULARY = "order gate fence delivery thanks Tuesday price list please confirm week site drawing".split()

CONFIGURATION = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = {host}
{tls}
disable_plaintext_auth = no
first_valid_uid = 1
mail_max_userip_connections = 20
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/home/%u
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def message(rng: random.Random, number: int, text_size: int, attachment_size: int) -> bytes:
    """A message with about that much text, and that much base64."""
    line = " ".join(rng.choices(VOCABULARY, k=11)) + "\r\n"
    head = (f"From: desk{number % 40}@example.org\r\nTo: office@example.com\r\nSubject: Order {number}\r\n"
            f"Date: {formatdate(1_600_000_000 + number * 1800)}\r\nMessage-ID: <{number}@example.org>\r\n"
            "MIME-Version: 1.0\r\n")
    text = "Content-Type: text/plain\r\n\r\n" + line * (1 + text_size // len(line))
    if not attachment_size:
        return (head + text).encode()
    return (f"{head}Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n{text}--b\r\n"
            f"Content-Type: application/pdf; name=scan-{number}.pdf\r\n"
            "Content-Transfer-Encoding: base64\r\n\r\n").encode() + base64.encodebytes(
                rng.randbytes(attachment_size * 57 // 78)).replace(b"\n", b"\r\n") + b"--b--\r\n"


def office() -> Iterator[tuple[str, bytes]]:
    """5,000 messages. Most are about 12 kB, and every tenth has an attachment of about 560 kB."""
    rng = random.Random(1)
    folders = [folder for folder, share in SHARES.items() for _ in range(share * 50)]
    for number, folder in enumerate(folders):
        attachment = min(8e6, 315_000 * rng.lognormvariate(0, 1.1)) if number % 10 == 0 else 0
        yield folder, message(rng, number, int(11_000 * rng.lognormvariate(0, 0.85)), int(attachment))


def heavy() -> Iterator[tuple[str, bytes]]:
    """40 messages of 10 MB."""
    rng = random.Random(2)
    for number in range(40):
        yield "INBOX", message(rng, number, 1000, 10_000_000)


def hashes(files: Iterable[Path]) -> Counter[bytes]:
    return Counter(hashlib.sha256(file.read_bytes()).digest() for file in files)


def maildir_files(root: Path) -> list[Path]:
    return [Path(folder, name) for folder, _, names in os.walk(root) for name in names
            if folder.endswith(("/cur", "/new"))]


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(otherwise)


@dataclass
class Mailbox:
    user: str
    folders: list[str]
    hashes: Counter[bytes]
    size: int

    def __str__(self) -> str:
        return f"{self.hashes.total():,} messages, {self.size / 1e6:,.0f} MB"


@dataclass
class Dovecot:
    root: Path
    port: int
    tls_port: int
    owner: pwd.struct_passwd

    def maildir(self, user: str) -> Path:
        return self.root / "home" / user / "Maildir"

    def empty_mailbox(self, user: str, folders: Iterable[str]) -> str:
        with imaplib.IMAP4(HOST, self.port) as imap:
            imap.login(user, PASSWORD)
            for folder in set(folders) - {"INBOX"}:
                imap.create(folder)
        return user

    def fill(self, user: str, mail: Iterable[tuple[str, bytes]], copies: int = 1) -> Mailbox:
        """Stores each message that many times, and has Dovecot index them before anyone is timed."""
        box = Mailbox(user, [], Counter(), 0)
        for number, (folder, content) in enumerate(mail):
            directory = self.maildir(user) / ("" if folder == "INBOX" else "." + folder)
            if folder not in box.folders:
                box.folders.append(folder)
                for name in ("cur", "new", "tmp"):
                    (directory / name).mkdir(parents=True)
            names = [directory / "cur" / f"{copy}.{number:05}.bench,S={len(content)},W={len(content)}:2,S"
                     for copy in range(copies)]
            names[0].write_bytes(content)
            for name in names[1:]:
                os.link(names[0], name)
            box.hashes[hashlib.sha256(content).digest()] += copies
            box.size += len(content) * copies
        for path, _, _ in os.walk(self.root / "home" / user):
            os.chown(path, self.owner.pw_uid, self.owner.pw_gid)
        with imaplib.IMAP4(HOST, self.port) as imap:
            imap.login(user, PASSWORD)
            for folder in box.folders:
                imap.select(folder)
                imap.fetch("1:*", "FAST")
        return box


@contextmanager
def dovecot(root: Path, tls: bool = False, settings: str = "") -> Iterator[Dovecot]:
    """Any user name opens a mailbox. With `tls`, root/certificate is for localhost."""
    owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    group = grp.getgrgid(owner.pw_gid).gr_name
    (root / "home").mkdir(parents=True)
    os.chown(root / "home", owner.pw_uid, owner.pw_gid)
    server = Dovecot(root, free_port(), free_port() if tls else 0, owner)
    if tls:
        subprocess.run([program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost",
                        "-addext", "subjectAltName=DNS:localhost", "-keyout", root / "key",
                        "-out", root / "certificate"], check=True, capture_output=True)
    text = CONFIGURATION.format(
        root=root, host=HOST, port=server.port, tls_port=server.tls_port, password=PASSWORD, user=owner.pw_name,
        group=group, tls=f"ssl_cert = <{root}/certificate\nssl_key = <{root}/key" if tls else "ssl = no")
    if os.geteuid() != 0:
        text += (f"default_login_user = {owner.pw_name}\ndefault_internal_user = {owner.pw_name}\n"
                 f"default_internal_group = {group}\n")
    (root / "dovecot.conf").write_text(text + settings + "\n")
    with background([program("dovecot"), "-F", "-c", root / "dovecot.conf"], root / "output"):
        wait_for_port(server.port)
        yield server


def connection(port: int, user: str, tls: bool = False) -> Json:
    return {"type": "MailBoxProvider", "protocol": "imaps" if tls else "imap", "host": "localhost" if tls else HOST,
            "port": port, "username": user, "password": PASSWORD}


def imap_store(name: str, port: int, user: str, certificate: Path | None = None) -> str:
    """A mailbox in mbsync's configuration."""
    reach = f"Host localhost\nSSLType IMAPS\nCertificateFile {certificate}" if certificate else f"Host {HOST}\nSSLType None"
    return f"IMAPStore {name}\n{reach}\nPort {port}\nUser {user}\nPass {PASSWORD}\nAuthMechs LOGIN\n\n"


def mbsync(state: Path, stores: str, folders: Iterable[str] = ("",)) -> None:
    """Copies the store `far` to the store `near`: all folders in one process, or a process for each named."""
    state.mkdir(parents=True, exist_ok=True)
    (state / "mbsyncrc").write_text(
        f"{stores}Channel mail\nFar :far:\nNear :near:\nPatterns *\nSync Pull\nCreate Near\nSyncState {state}/state-\n")
    command = [program("mbsync"), "-q", "-c", str(state / "mbsyncrc")]
    processes = [subprocess.Popen([*command, f"mail:{folder}" if folder else "mail"], stderr=subprocess.PIPE, text=True)
                 for folder in folders]
    errors = [process.communicate()[1] for process in processes]
    require(not any(process.returncode for process in processes), "mbsync failed: " + "".join(errors))
