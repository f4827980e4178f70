"""PostgreSQL and MariaDB for the table benchmarks, with their default settings, and a table to copy."""
from __future__ import annotations

import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Iterator

from harness import HOST, Json, background, free_port, program, wait_until

USER, PASSWORD = "bench", "bench-only-password"

# Modelled on TPC-H's lineitem: 16 columns and about 135 bytes a row. Each has a type and a value from n.
COLUMNS = {
    "id": ("bigint", "n"),
    "part": ("integer", "n * 7919 % 200000"),
    "supplier": ("integer", "n * 104729 % 10000"),
    "line": ("smallint", "n % 7"),
    "quantity": ("decimal(15,2)", "1 + n * 31 % 50"),
    "price": ("decimal(15,2)", "n * 48271 % 10000000 * 0.01"),
    "discount": ("decimal(15,2)", "n * 7 % 11 * 0.01"),
    "tax": ("decimal(15,2)", "n * 5 % 9 * 0.01"),
    "returned": ("char(1)", "CASE WHEN n % 4 = 0 THEN 'R' ELSE 'N' END"),
    "status": ("char(1)", "CASE WHEN n % 3 = 0 THEN 'F' ELSE 'O' END"),
    "shipped": ("date", "{day}"),
    "promised": ("date", "{day}"),
    "received": ("{timestamp}", "{moment}"),
    "instruction": ("varchar(25)", "CASE WHEN n % 5 < 2 THEN 'DELIVER IN PERSON' ELSE 'COLLECT COD' END"),
    "carrier": ("varchar(10)", "CASE WHEN n % 9 < 4 THEN 'TRUCK' ELSE 'RAIL' END"),
    "remark": ("varchar(44)", "concat('né ', left(md5(concat(n)), 24))"),
}


@dataclass(frozen=True)
class Database:
    postgres: bool
    port: int
    name: str

    @property
    def url(self) -> str:
        return f"{'postgresql' if self.postgres else 'mysql'}://{USER}:{PASSWORD}@{HOST}:{self.port}/{self.name}"

    @property
    def connection(self) -> Json:
        return {"type": "JdbcConnection", "url": "jdbc:" + self.url.replace(f"{USER}:{PASSWORD}@", ""),
                "username": USER, "password": PASSWORD}

    def client(self, statement: str) -> list[str]:
        if self.postgres:
            return [program("psql"), "-XqAt", "-F\t", self.url + "?client_encoding=UTF8", "-c", statement]
        return [program("mariadb"), "--no-defaults", "-BN", "--quick", "--local-infile", f"-h{HOST}", f"-P{self.port}",
                f"-u{USER}", f"-p{PASSWORD}", "--default-character-set=utf8mb4", self.name, "-e", statement]

    def sql(self, statement: str) -> str:
        return subprocess.run(self.client(statement), check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    def answers(self) -> bool:
        return subprocess.run(self.client("SELECT 1"), check=False, capture_output=True).returncode == 0

    def fresh(self, name: str) -> Database:
        """An empty database on the same server, in place of any of that name."""
        self.sql(f"DROP DATABASE IF EXISTS {name}")
        self.sql(f"CREATE DATABASE {name}")
        if self.postgres:
            self.sql("CHECKPOINT")
        return replace(self, name=name)

    def create_table(self, keyed: bool) -> None:
        columns = ", ".join(f"{name} {kind} NOT NULL" for name, (kind, _) in COLUMNS.items())
        self.sql(self._spell(f"CREATE TABLE lineitem ({columns}{', PRIMARY KEY (id)' if keyed else ''})"))

    def fill(self, rows: int) -> None:
        """Makes lineitem, with the same rows on either engine."""
        self.create_table(keyed=True)
        numbers = f"generate_series(1::bigint, {rows}) n" if self.postgres else f"(SELECT seq n FROM seq_1_to_{rows}) s"
        self.sql(self._spell(f"INSERT INTO lineitem SELECT {', '.join(value for _, value in COLUMNS.values())} "
                             f"FROM {numbers}"))
        self.sql("VACUUM ANALYZE" if self.postgres else "ANALYZE TABLE lineitem")

    def totals(self) -> str:
        totals = self.sql("SELECT count(*), sum(price), max(received), sum(char_length(remark)) FROM lineitem")
        return totals.replace(".000000", "")  # MariaDB prints the microseconds of a datetime(6) even when zero

    def _spell(self, statement: str) -> str:
        def later(start: str, count: str, unit: str) -> str:
            return f"{start} + " + (f"({count}) * INTERVAL '1 {unit}'" if self.postgres else f"INTERVAL {count} {unit}")

        return statement.format(timestamp="timestamp" if self.postgres else "datetime",
                                day=later("DATE '1992-01-01'", "n * 613 % 2500", "day"),
                                moment=later("TIMESTAMP '1992-01-01 00:00:00'", "n * 69621 % 216000000", "second"))


def _home(work: Path, name: str) -> tuple[Path, dict[str, Any]]:
    """A server's folder, and the options that start its programs as someone other than root."""
    folder = work / name
    folder.mkdir()
    if os.geteuid() != 0:
        return folder, {"cwd": folder}
    shutil.chown(folder, "nobody")
    return folder, {"cwd": folder, "user": "nobody"}


@contextmanager
def postgres(work: Path) -> Iterator[Database]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    folder, options = _home(work, "postgres")
    (folder / "password").write_text(PASSWORD)
    subprocess.run([programs / "initdb", "-D", "data", "-U", USER, "-A", "scram-sha-256", "--pwfile=password",
                    "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"], check=True, stdout=subprocess.DEVNULL, **options)
    server = Database(True, free_port(), "postgres")
    with background([programs / "postgres", "-D", "data", "-h", HOST, "-p", server.port, "-k", ""],
                    work / "postgres.log", **options):
        wait_until(server.answers, "PostgreSQL")
        yield server


@contextmanager
def mariadb(work: Path) -> Iterator[Database]:
    folder, options = _home(work, "mariadb")
    common = ["--no-defaults", f"--datadir={folder}/data"]
    subprocess.run([program("mariadb-install-db"), *common], check=True, capture_output=True, **options)
    (folder / "start.sql").write_text(f"GRANT ALL ON *.* TO {USER}@'{HOST}' IDENTIFIED BY '{PASSWORD}';\n")
    server = Database(False, free_port(), "mysql")
    with background([program("mariadbd"), *common, f"--bind-address={HOST}", f"--port={server.port}",
                     f"--socket={folder}/socket", f"--init-file={folder}/start.sql", "--skip-name-resolve",
                     "--character-set-server=utf8mb4"], work / "mariadb.log", **options):
        wait_until(server.answers, "MariaDB")
        yield server
