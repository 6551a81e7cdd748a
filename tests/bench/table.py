"""Runs a Google Benchmark program, and prints its medians in ms as a Markdown table."""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from statistics import geometric_mean

from timing import print_head, print_row, text_of

# Interleaving spreads a shared machine's slow spells over all cases alike. The program's own flags win.
FLAGS = ["--benchmark_repetitions=5", "--benchmark_min_time=0.1",
         "--benchmark_enable_random_interleaving=true"]


def medians_of(program, flags, row_parts):
    """By row and column, in the order in which the program declares its cases."""
    with tempfile.NamedTemporaryFile() as report:
        command = [program, *FLAGS, *flags, f"--benchmark_out={report.name}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        runs = [run for run in json.load(report)["benchmarks"] if run.get("aggregate_name") == "median"]
    rows = defaultdict(dict)
    for run in sorted(runs, key=lambda run: (run["family_index"], run["per_family_instance_index"])):
        parts = [part for part in run["run_name"].split("/") if part != "real_time" and ":" not in part]
        rows["/".join(parts[:row_parts])]["/".join(parts[row_parts:]) or "ms"] = run
    return rows


def peer_of(row, column, ours, peer):
    """The peer's run that differs from this one only in whose it is."""
    parts = column.split("/")
    return row.get("/".join(peer if part == ours else part for part in parts)) if ours in parts else None


def cell_of(run, peer):
    text = text_of(run["real_time"])
    if not peer:
        return text
    size = f", {run['bytes'] / peer['bytes']:.2f} of its size" if "bytes" in run else ""
    return f"{text} ({peer['real_time'] / run['real_time']:.1f}x{size})"


def mean_of(rows, column, against):
    pairs = [(row.get(column), peer_of(row, column, *against)) for row in rows]
    if not all(run and peer for run, peer in pairs):
        return ""
    return f"{geometric_mean(peer['real_time'] / run['real_time'] for run, peer in pairs):.1f}x"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--row-parts", type=int, default=1, help="how many parts of a name make the row's")
    parser.add_argument("--against", nargs=2, default=("", ""), metavar=("OURS", "PEER"),
                        help="the parts of names that tell whose case it is")
    parser.add_argument("--mean", action="append", default=[], metavar="ROW,ROW...",
                        help="a geometric mean of ratios, after the last of those rows")
    parser.add_argument("program")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    rows = medians_of(options.program, options.flags, options.row_parts)
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    groups = {group[-1]: group for group in (names.split(",") for names in options.mean)}
    print_head("Case", *columns)
    for name, row in rows.items():
        print_row(f"`{name}`", *(cell_of(row[column], peer_of(row, column, *options.against))
                                 if column in row else "" for column in columns))
        if name in groups:
            members = [rows[member] for member in groups[name]]
            print_row("Geometric mean", *(mean_of(members, column, options.against) for column in columns))


if __name__ == "__main__":
    main()
