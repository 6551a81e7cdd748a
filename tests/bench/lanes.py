"""lanes.py KARAT SCENE...: the auto lane beside the other two, in a server and in a one-shot command."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import json_of, median_ms, print_head, print_row, run, serving

LANES = ("cpu", "gpu", "auto")
TURNS = 3


def in_server(program, scene, address):
    """In turns, so that a machine whose speed drifts treats all lanes alike."""
    def bench(lane):
        return json_of(program, "bench", scene, "--server", address, "--lane", lane, "--runs", "60")

    turns = [[bench(lane) for lane in LANES] for _ in range(TURNS)]
    times = [median(turn[i]["renderMs"]["median"] for turn in turns) for i in range(len(LANES))]
    return times, turns[-1][-1]["lane"]


def one_shot(program, scene, out):
    """The GPU comes last, since its driver is busy for a while after each process."""
    def render(lane):
        return median_ms(lambda: run(program, "render", scene, "-o", out, "--lane", lane), 0)

    turns = [[render(lane) for lane in ("cpu", "auto")] for _ in range(5)]
    cpu, auto = map(median, zip(*turns))
    return [cpu, render("gpu"), auto], json_of(program, "render", scene, "-o", out)["lane"]


def cells_of(times, lane):
    return *times, f"{lane}, {times[-1] / min(times[:-1]) - 1:+.0%}"


def main(program, *scenes):
    if all(device["software"] for device in json_of(program, "info")["devices"]):
        return print("There is no hardware GPU, so there is no lane to choose.")
    with serving(program) as (address, _):
        print_head("Scene", "Server: CPU", "GPU", "`auto`", "Took", "Command: CPU", "GPU", "`auto`", "Took")
        for scene in scenes:
            with tempfile.TemporaryDirectory() as scratch:
                print_row(f"`{Path(scene).stem}`", *cells_of(*in_server(program, scene, address)),
                          *cells_of(*one_shot(program, scene, f"{scratch}/out.png")))


if __name__ == "__main__":
    main(*sys.argv[1:])
