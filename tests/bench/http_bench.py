"""http_bench.py KARAT FILE...: POST /render over one kept connection, in each format."""

import http.client
import sys
from pathlib import Path

from timing import median_ms, post, print_head, print_row, serving

QUERIES = ["format=png", "format=png&scan", "format=jpeg", "format=webp", "format=webp&quality=80"]


def measure(connection, file, query):
    arguments = connection, file.read_bytes(), f"name=body{file.suffix}&{query}"
    return f"{median_ms(lambda: post(*arguments)):.2f} ms, {len(post(*arguments)) / 1000:.0f} kB"


def main(program, *files):
    with serving(program) as (_, address):
        connection = http.client.HTTPConnection(address)
        print_head("Scene", *(f"`{query}`" for query in QUERIES))
        for file in map(Path, files):
            print_row(f"`{file.stem}`", *(measure(connection, file, query) for query in QUERIES))


if __name__ == "__main__":
    main(*sys.argv[1:])
