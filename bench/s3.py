#!/usr/bin/env python3
"""Small files to MinIO over a slow link, against rclone copy; and one large object in a small heap."""
from __future__ import annotations

import argparse
import os
import random
import subprocess
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from harness import (HOST, Drover, background, delayed, free_port, print_table, program, scratch, side_by_side,
                     timed, wait_until)

KEY = "benchmark-key"
ENV = {"AWS_EC2_METADATA_DISABLED": "true"}
# Leaves one request a file: rclone then neither looks before it overwrites nor checks afterwards.
UNCHECKED = ("--no-check-dest", "--s3-no-head", "--s3-no-check-bucket")


@contextmanager
def minio(work: Path) -> Iterator[int]:
    port = free_port()
    env = dict(HOME=str(work), MINIO_ROOT_USER=KEY, MINIO_ROOT_PASSWORD=KEY, MINIO_UPDATE="off", MINIO_BROWSER="off")
    with background([program("minio"), "server", "--address", f"{HOST}:{port}", work / "minio"],
                    work / "minio.log", env={"PATH": os.environ["PATH"], **env}):
        wait_until(lambda: urllib.request.urlopen(f"http://{HOST}:{port}/minio/health/cluster"), "MinIO")
        yield port


def rclone(work: Path, port: int, *args: object) -> None:
    remote = dict(TYPE="s3", PROVIDER="Minio", ENDPOINT=f"http://{HOST}:{port}", ACCESS_KEY_ID=KEY,
                  SECRET_ACCESS_KEY=KEY)
    env = {f"RCLONE_CONFIG_STORE_{name}": value for name, value in remote.items()}
    subprocess.run([program("rclone"), "-q", *map(str, args)], check=True,
                   env={"PATH": os.environ["PATH"], "HOME": str(work), **ENV, **env})


def upload_map(drover: Drover, port: int, files: Path, bucket: str, threads: int) -> Path:
    store = {"type": "S3Connection", "endpoint": f"http://{HOST}:{port}", "pathStyle": True,
             "accessKey": KEY, "secretKey": KEY}
    return drover.map("s3", {"type": "FileSource", "directory": files},
                      [{"type": "S3Sink", "connection": "store", "bucket": bucket}],
                      connections={"store": store}, threads=threads)


def small_files(drover: Drover, port: int, options: argparse.Namespace) -> None:
    work, files, chance = drover.work, drover.work / "files", random.Random(1)
    for number in range(options.files):
        folder = files / f"folder-{number % 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file-{number}.bin").write_bytes(chance.randbytes(chance.randint(1 << 10, 40 << 10)))
    buckets: list[str] = []

    def fresh_bucket() -> None:
        buckets.append(f"bucket-{len(buckets)}")
        rclone(work, port, "mkdir", f"store:{buckets[-1]}")

    def check(_: str) -> None:
        rclone(work, port, "check", "--fast-list", files, f"store:{buckets[-1]}")
        drover.forget()
        fresh_bucket()

    fresh_bucket()
    rows = []
    with delayed(port, options.round_trip) as far:
        for transfers in options.transfers:
            def copy(*flags: str) -> None:
                rclone(work, far, "copy", "--transfers", transfers, *flags, files, f"store:{buckets[-1]}")

            seconds = side_by_side({
                "Drover": lambda: drover.run(upload_map(drover, far, files, buckets[-1], transfers), **ENV),
                "rclone": copy,
                "rclone, unchecked": lambda: copy(*UNCHECKED),
            }, check, options.rounds)
            rows.append((transfers, *seconds.values()))
    print_table(("Transfers", "Drover (s)", "rclone copy (s)", "rclone, unchecked (s)"), rows)


def large_object(drover: Drover, port: int, megabytes: int) -> None:
    folder = drover.work / "large"
    folder.mkdir()
    with open(folder / "large.bin", "wb") as out:
        for _ in range(megabytes):
            out.write(os.urandom(1_000_000))
    rclone(drover.work, port, "mkdir", "store:large")
    map_file = upload_map(drover, port, folder, "large", 1)
    seconds = timed(lambda: drover.run(map_file, JAVA_OPTS="-Xmx128m", **ENV))
    rclone(drover.work, port, "check", "--download", folder, "store:large")
    print(f"One object of {megabytes} MB with -Xmx128m: {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--round-trip", type=float, default=40, help="milliseconds")
    parser.add_argument("--transfers", type=int, nargs="*", default=[16, 32])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--large", type=int, default=600, help="megabytes; 0 skips it")
    options = parser.parse_args()
    with scratch() as work, minio(work) as port:
        drover = Drover(work)
        if options.transfers:
            small_files(drover, port, options)
        if options.large:
            large_object(drover, port, options.large)


if __name__ == "__main__":
    main()
