"""cores.py KARAT SCENE...: what threads gain, beside what as many separate processes gain on this machine."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import harmonic_mean, median

from timing import json_of, print_head, print_row

TURNS = 3


def bench(program, scene, threads):
    return json_of(program, "bench", scene, "--lane", "cpu", "--threads", str(threads))["renderMs"]["median"]


def gains(program, scene, count):
    """Processes share nothing but the hardware, so threads can hardly gain more."""
    alone = bench(program, scene, 1)
    with ThreadPoolExecutor(count) as pool:
        side_by_side = harmonic_mean(list(pool.map(lambda _: bench(program, scene, 1), range(count))))
    return alone / bench(program, scene, count), count * alone / side_by_side


def main(program, *scenes):
    print_head("Scene", "Cores", "Threads", "Processes")
    for count in sorted({2, json_of(program, "info")["threads"]}):
        for scene in scenes:
            turns = [gains(program, scene, count) for _ in range(TURNS)]
            print_row(f"`{Path(scene).stem}`", str(count), *(f"{median(kind):.2f}x" for kind in zip(*turns)))


if __name__ == "__main__":
    main(*sys.argv[1:])
