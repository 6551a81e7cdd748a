"""start.py KARAT SCENE: whole processes that draw a small scene, beside an empty C++ program, in ms."""

import sys
import tempfile
from pathlib import Path

from timing import medians_in_turns, print_head, print_row, run, serving


def main(program, scene):
    with tempfile.TemporaryDirectory() as name, serving(program) as (address, _):
        folder = Path(name)
        run("c++", "-xc++", "-", "-o", folder / "empty", input=b"#include <iostream>\nint main() {}")
        for form in ("scene.pb", "scene.json"):
            run(program, "convert", scene, "-o", folder / form)

        def render(form, *flags):
            return program, "render", folder / form, "-o", folder / "out.png", *flags

        commands = {
            "An empty C++ program": [folder / "empty"],
            "`karat --version`": [program, "--version"],
            "`karat render`, binary to PNG": render("scene.pb"),
            "`karat render`, JSON to PNG": render("scene.json"),
            "The same with `--server`": render("scene.json", "--server", address),
        }
        print_head("Process", "ms")
        for row in zip(commands, medians_in_turns(commands.values(), output=folder / "out.png")):
            print_row(*row)


if __name__ == "__main__":
    main(*sys.argv[1:])
