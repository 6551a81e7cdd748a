"""Prints the medians of svg_bench.sh's runs in ms, and the geometric means of the peers' ratios."""
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

# By size and drawing, then by program.
runs: dict[tuple[int, str], list[list[float]]] = defaultdict(lambda: [[], [], []])
for path in map(Path, sys.argv[1:]):
    _, side, name = path.stem.split(" ", 2)
    for times, result in zip(runs[int(side), name], json.loads(path.read_text())["results"]):
        times.extend(result["times"])
medians = {case: [1000 * median(times) for times in programs] for case, programs in sorted(runs.items())}

print("| Drawing | Size | Karat | resvg | `rsvg-convert` |\n|---|---|---|---|---|")
for (size, name), row in medians.items():
    print(f"| `{name}` | {size} |", *(f"{ms:.1f} |" for ms in row))
for label, sizes in (("256", {256}), ("1600", {1600}), ("Both", {256, 1600})):
    rows = [row for (size, _), row in medians.items() if size in sizes]
    ratios = (geometric_mean(row[peer] / row[0] for row in rows) for peer in (1, 2))
    print(f"| Geometric mean of the ratios | {label} | |", *(f"{ratio:.1f}x |" for ratio in ratios))
