"""thumbnails.py KARAT: whole processes that fit a picture into 256x256, beside libvips, in ms."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from timing import medians_in_turns, print_head, print_row


def photograph(width, height):
    """Smooth patches of colour, with a sensor's noise."""
    random = np.random.default_rng(1)
    patches = Image.fromarray(random.integers(8, 248, (height // 100, width // 100, 3), np.uint8))
    smooth = np.asarray(patches.resize((width, height), Image.BILINEAR))
    return Image.fromarray(smooth + random.integers(0, 6, smooth.shape, np.uint8))


def main(program):
    print_head("Picture", "Karat", "libvips")
    for kind, width, height in [("jpeg", 6000, 4000), ("png", 6000, 4000), ("jpeg", 1200, 800)]:
        with tempfile.TemporaryDirectory() as folder:
            picture, out = Path(folder, f"picture.{kind}"), Path(folder, "out.png")
            photograph(width, height).save(picture, quality=90, compress_level=3)
            flags = picture, "--size", "256x256", "-o", out
            commands = (program, "render", *flags), ("vipsthumbnail", *flags)
            print_row(f"{kind.upper()}, {width}x{height}, {picture.stat().st_size / 1e6:.1f} MB",
                      *medians_in_turns(commands, rounds=3, runs=3))


if __name__ == "__main__":
    main(*sys.argv[1:])
