"""interfaces.py KARAT SCENE...: each scene through each interface, in ms. Needs the Python client."""

import http.client
import sys
import tempfile
from pathlib import Path

import karat
from timing import json_of, median_ms, peak_megabytes, post, print_head, print_row, run, serving


def time_scene(program, source, scratch, address, connection):
    files = [scratch / "scene.pb", scratch / "scene.json"]
    for file in files:
        run(program, "convert", source, "-o", file)
    bodies = {file.name: file.read_bytes() for file in files}
    scene = karat.Scene.load(files[0])

    def command(file, *flags):
        return program, "render", file, "-o", scratch / "out.png", *flags

    with karat.Client(address) as client:
        print_row(
            f"`{source.stem}`",
            json_of(program, "bench", files[0], "--runs", "5")["renderMs"]["median"],
            *(median_ms(lambda: run(*command(file))) for file in files),
            median_ms(lambda: run(*command(files[0], "--server", address))),
            *(median_ms(lambda: post(connection, body, f"name={name}")) for name, body in bodies.items()),
            median_ms(lambda: client.render(scene)),
            peak_megabytes(*command(files[0])),
        )


def main(program, *sources):
    with serving(program) as (address, http_address):
        print_head("Scene", "Drawing alone", "Command, binary", "Command, JSON", "With `--server`",
                   "HTTP, binary", "HTTP, JSON", "Python", "The command's MB")
        for source in sources:
            with tempfile.TemporaryDirectory() as scratch:
                connection = http.client.HTTPConnection(http_address)
                time_scene(program, Path(source), Path(scratch), address, connection)


if __name__ == "__main__":
    main(*sys.argv[1:])
