#!/usr/bin/env python3
"""Measures `show` of 1,024 nodes of 8 cards, made from the H100's recorded sign-off. It needs 4 GB of disk.

    tests/bench/cluster.py [PROGRAM]

Every sixteenth node has a whole quick level of checks, and the slowest card, so its details are the ones kept.
"""

import csv
import itertools
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NODES, CARDS, WHOLE_CHECKS, FEW_CHECKS = 1024, 8, 12000, 20
Row = dict[str, str]


def write_node(folder: Path, tables: dict[str, tuple[list[str], list[Row]]], is_whole: bool) -> None:
    folder.mkdir()
    checks = WHOLE_CHECKS if is_whole else FEW_CHECKS
    for name, (columns, rows) in tables.items():
        with open(folder / name, "w", newline="") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            for card in range(CARDS):
                own = {"host": folder.name, "device_id": card, "device_uuid": f"GPU-{folder.name}-{card}",
                       "passed": checks, "kernel_gbps": 3000 if is_whole and card == 0 else 3050}
                chosen = itertools.islice(itertools.cycle(rows), checks) if name == "verify.csv" else rows
                writer.writerows(row | own for row in chosen)


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/scanscope")
    tables = {}
    for path in (ROOT / "profiles/results/h100-signoff").glob("*.csv"):
        with open(path, newline="") as file:
            reader = csv.DictReader(file)
            tables[path.name] = (list(reader.fieldnames or []), list(reader))
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, f"n{node:04}") for node in range(NODES)]
        for node, folder in enumerate(folders):
            write_node(folder, tables, node % 16 == 0)
        start = time.monotonic()
        subprocess.run([program, "show", *folders, "--output", Path(scratch, "cluster.html")], check=True)
        kibibytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"{time.monotonic() - start:.0f} s, {kibibytes * 1024 / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
