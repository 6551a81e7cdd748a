"""svg.py BIN_FOLDER DRAWING...: holds the pictures to resvg's, then times file to PNG beside the peers."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from timing import medians_in_turns, print_head, print_row, run


def require_same_pictures(programs, drawings, folder):
    """At whole multiples of their size. At others resvg rounds a side up, and stretches the picture."""
    for zoom in ("1", "3"):
        (folder / zoom).mkdir()
        for drawing in drawings:
            shutil.copy(drawing, folder / zoom)
            run("resvg", "--zoom", zoom, drawing, folder / zoom / f"{drawing.stem}.png")
    subprocess.run([programs / "svg_test", "--gtest_brief=1", "--gtest_filter=*PeersPictures"], check=True,
                   stdout=sys.stderr, env={**os.environ, "KARAT_SVG_PAIRS": str(folder)})


def times_of(programs, drawing, side, out):
    box = "--width", side, "--height", side
    commands = [
        (programs / "karat", "render", drawing, "--size", f"{side}x{side}", "-o", out),
        ("resvg", *box, drawing, out),
        ("rsvg-convert", "--keep-aspect-ratio", *box, drawing, "-o", out),
    ]
    return medians_in_turns(commands, runs=10 if side < 1000 else 2, output=out)


def main(programs, *drawings):
    with tempfile.TemporaryDirectory() as folder:
        require_same_pictures(programs, drawings, Path(folder))
        print_head("Drawing", "Size", "Karat", "resvg", "`rsvg-convert`")
        for side in (256, 1600):
            rows = [times_of(programs, drawing, side, Path(folder, "out.png")) for drawing in drawings]
            for drawing, row in zip(drawings, rows):
                print_row(f"`{drawing.name}`", str(side), *row)
            ratios = (geometric_mean(row[peer] / row[0] for row in rows) for peer in (1, 2))
            print_row("Geometric mean", str(side), "", *(f"{ratio:.2f}x" for ratio in ratios))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
