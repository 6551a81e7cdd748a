"""Times POST /render over one kept connection, in each format: http_bench.py KARAT FILE..."""

import http.client
import statistics
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

QUERIES = ["format=png", "format=png&scan", "format=jpeg", "format=webp", "format=webp&quality=80"]
SECONDS = 1.0


def measure(connection: http.client.HTTPConnection, file: Path, query: str) -> str:
    body = file.read_bytes()
    times: list[float] = []
    while len(times) < 5 or sum(times) < SECONDS:
        started = time.perf_counter()
        connection.request("POST", f"/render?name=body{file.suffix}&{query}", body)
        response = connection.getresponse()
        picture = response.read()
        times.append(time.perf_counter() - started)
        assert response.status == 200, picture
    return f"{statistics.median(times) * 1000:.2f} ms, {len(picture) / 1000:.0f} kB"


def main(program: str, *files: str) -> None:
    command = [program, "serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-level", "error"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout or () if line.startswith("http")).split()[-1]
            connection = http.client.HTTPConnection(urlsplit(url).netloc)
            print("| File", *QUERIES, sep=" | ", end=" |\n")
            print("|---" * (len(QUERIES) + 1) + "|")
            for file in map(Path, files):
                cells = (measure(connection, file, query) for query in QUERIES)
                print(f"| {file.name}", *cells, sep=" | ", end=" |\n")
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
