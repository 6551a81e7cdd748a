"""Runs and times the karat program for the benchmarks beside this file."""

import json
import shlex
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit


def median_ms(work, seconds=0.5):
    """Of at least three runs, after one that is not timed."""
    work()
    times = []
    while len(times) < 3 or (sum(times) < seconds and len(times) < 200):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def run(*command, **options):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)


def peak_megabytes(*command):
    """By GNU time, because a child of this process starts with this one's peak."""
    timed = subprocess.run(["time", "--format=%M", *command], check=True, capture_output=True)
    return int(timed.stderr.split()[-1]) / 1024


def json_of(*command):
    return json.loads(subprocess.run([*command, "--json"], check=True, stdout=subprocess.PIPE).stdout)


@contextmanager
def serving(program):
    """Gives the gRPC and the HTTP address of a server of its own."""
    command = [program, "serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-level", "warning"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, url = (server.stdout.readline().split()[-1] for _ in range(2))
            yield address, urlsplit(url).netloc
        finally:
            server.terminate()


def post(connection, body, query):
    connection.request("POST", f"/render?{query}", body)
    reply = connection.getresponse()
    picture = reply.read()
    if reply.status != 200:
        raise RuntimeError(picture.decode())
    return picture


def print_head(*titles):
    print_row(*titles)
    print("|" + "---|" * len(titles))


def text_of(cell):
    if isinstance(cell, str):
        return cell
    return f"{cell:.3g}" if cell < 999 else f"{cell:,.0f}"


def print_row(*cells):
    print("|", " | ".join(map(text_of, cells)), "|", flush=True)


def medians_in_turns(commands, rounds=10, runs=10, output=None):
    """Of whole processes, in ms. Short turns treat all alike on a machine whose speed drifts."""
    times = [[] for _ in commands]
    removal = ["--prepare", shlex.join(["rm", "-f", str(output)])] if output else []
    with tempfile.NamedTemporaryFile() as report:
        for _ in range(rounds):
            run("hyperfine", "--shell=none", "--style=none", "--warmup=1", f"--runs={runs}", *removal,
                "--export-json", report.name, *(shlex.join(map(str, command)) for command in commands),
                stderr=subprocess.DEVNULL)
            for kept, result in zip(times, json.loads(Path(report.name).read_text())["results"]):
                kept.extend(result["times"])
    return [1000 * statistics.median(each) for each in times]
