"""The pytest fixture, in a project of its own."""

import os
import re
import subprocess

import karat
import numpy as np
import pytest

PROJECT = """
import karat, numpy as np, pytest
from PIL import Image

PIXELS = np.arange(48, dtype=np.uint8).reshape(4, 4, 3) + {shift}

def test_scene(karat_golden):
    scene = karat.Scene(16, 16).quads(centers=[8, 8], radius=4, color="red")
    karat_golden(scene)
    karat_golden(scene, "big", view={{"scale": 2}})

@pytest.mark.parametrize("case", ["a", "A", "../a"])
def test_array(karat_golden, case):
    karat_golden(PIXELS)

def test_image(karat_golden):
    karat_golden(Image.fromarray(PIXELS), "it's an image", max_levels=1)
"""


def approve(arguments):
    program = os.environ["KARAT_PROGRAM"]
    subprocess.run(["sh", "-c", f'"$0" approve {arguments}', program], check=True)


def test_from_red_to_green_and_back(pytester):
    def run(shift):
        pytester.makepyfile(test_app=PROJECT.format(shift=shift))
        return pytester.runpytest("--assert=plain", "--tb=short")

    first = run(0)
    first.assert_outcomes(failed=5)
    approve(re.findall("karat approve (.*image')", first.stdout.str())[0])
    approve("--tests karat-out/tests --goldens goldens --all")
    run(0).assert_outcomes(passed=4, failed=1)
    approve("--tests karat-out/tests --goldens goldens big")
    run(0).assert_outcomes(passed=5)
    assert len(list(pytester.path.glob("goldens/test_app/test_array-*.png"))) == 3
    assert list(pytester.path.glob("karat-out/tests/actual/**/*.png")) == []

    shifted = run(1)
    shifted.assert_outcomes(passed=2, failed=3)
    shifted.stdout.fnmatch_lines(["*test_app/test_array-a: 16 pixels differ*"])
    assert (pytester.path / "karat-out/tests/diff/test_app/test_array-a.png").exists()


@pytest.mark.parametrize("kind", ["deep.png", "floats.exr"])
def test_deep_goldens(karat_client, tmp_path, kind):
    check = karat.GoldenChecker(karat_client, tmp_path / "goldens", tmp_path / "out")

    def check_level(level):
        if kind == "deep.png":
            check(np.arange(18, dtype=np.uint16).reshape(2, 3, 3) * 257 + level, "deep")
        else:
            scene = karat.Scene(8, 8).quads(centers=[4, 4], radius=2, rgba=[[level, 0, 0]])
            check(scene, "floats", view={"format": "rgba16f"})

    for level, problem in [(100, f"no golden at .*{kind}"), (101, "pixels")]:
        with pytest.raises(AssertionError, match=problem):
            check_level(level)
        approve(f"--tests {tmp_path}/out --goldens {tmp_path}/goldens --all")
        check_level(level)
    assert [file.name for file in (tmp_path / "goldens").glob("[!.]*")] == [kind]


def test_a_mistake_never_passes(karat_client, tmp_path):
    check = karat.GoldenChecker(karat_client, tmp_path / "goldens", tmp_path / "out")
    pixels = np.eye(4, dtype=np.uint8)
    for name in ["", "../outside", "/etc/name", "a//b"]:
        with pytest.raises(ValueError, match="cannot name a golden"):
            check(pixels, name)
    with pytest.raises(ValueError, match="must lie apart"):
        karat.GoldenChecker(karat_client, tmp_path / "actual", tmp_path)
    (tmp_path / "goldens").mkdir()
    (tmp_path / "goldens/damaged.png").write_bytes(b"")
    with pytest.raises(karat.KaratError, match=r"damaged\.png"):
        check(pixels, "damaged")
