"""Runs `karat serve` and its clients on loopback. A test script takes the program as its first argument."""

import http.client
import json
import os
import ssl
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from waiting import wait_for

PROGRAM = os.path.abspath(sys.argv.pop(1))
ANY_PORT = "127.0.0.1:0"

Json = dict[str, Any]


def scene_of(width: int, height: int, **quads: Any) -> Json:
    return {
        "width": width,
        "height": height,
        "background": "#0c0e16",
        "layers": [{"items": [{"quads": quads}]}],
    }


SCENE = scene_of(64, 32, shape="SQUARE", centers=[20, 10], radius=[4], aa=[0], color=["red"])
# It draws for many seconds unless it is stopped.
SLOW_SCENE = scene_of(2048, 2048, centers=[1024, 1024] * 20_000, radius=[1000], aa=[1000], color=["#fff2"])


@dataclass
class Reply:
    status: int
    headers: Message
    body: bytes

    @staticmethod
    def of(connection: http.client.HTTPConnection) -> "Reply":
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())

    def json(self) -> Json:
        return json.loads(self.body)


class ServerTest(unittest.TestCase):
    """Has a folder, with scene.json in it. The processes that a test starts end with it."""

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("scene.json", SCENE)

    def write(self, name: str, content: Json | bytes) -> None:
        (self.root / name).write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )

    def start(
        self, *arguments: str, stderr: Any = subprocess.PIPE, **variables: str
    ) -> subprocess.Popen[str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("KARAT_", "NORNIR_", "GRPC_")) and not name.lower().endswith("_proxy")
        }
        process = subprocess.Popen(
            [PROGRAM, *arguments],
            cwd=self.root,
            env=inherited | variables,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def karat(self, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        process = self.start(*arguments, **variables)
        out, err = process.communicate(timeout=90)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def succeed(self, *arguments: str, **variables: str) -> str:
        done = self.karat(*arguments, **variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def rendered(self, name: str, *arguments: str, **variables: str) -> Json:
        """What `karat render` says. The picture is out.png."""
        return json.loads(self.succeed("render", name, "-o", "out.png", "--json", *arguments, **variables))

    def assert_refused(self, done: subprocess.CompletedProcess[str], *mentions: str) -> None:
        self.assertEqual(done.returncode, 2, done.stderr)
        for mention in mentions:
            self.assertIn(mention, done.stderr)


class Server:
    """Every port is open unless its variable is given as empty."""

    def __init__(
        self, test: ServerTest, *arguments: str, stderr: int | None = None, **variables: str
    ) -> None:
        ports = {f"KARAT_{port}": ANY_PORT for port in ("LISTEN", "HTTP", "HEALTH", "METRICS")}
        variables = ports | {"KARAT_LANE": "cpu"} | variables
        self._test = test
        self._log = Path(tempfile.mkdtemp(dir=test.root)) / "log"
        with self._log.open("w") as log:
            self.process = test.start("serve", *arguments, stderr=stderr or log, **variables)
        self.grpc, self.url, self.health, self.metrics_url = (
            self._announced() if variables[port] else "" for port in ports
        )

    def _announced(self) -> str:
        line = self.process.stdout.readline()
        self._test.assertTrue(line, self.log_text())
        return line.split()[-1]

    def stop(self) -> None:
        self.process.terminate()
        self._test.assertEqual(self.process.wait(timeout=90), 0, self.log_text()[-3000:])

    def log_text(self) -> str:
        return self._log.read_text()

    def log(self) -> list[Json]:
        return [json.loads(line) for line in self.log_text().split("\n")[:-1]]

    def connect(self, tls: ssl.SSLContext | None = None, url: str = "") -> http.client.HTTPConnection:
        address = urlsplit(url or self.url).netloc
        connection = (
            http.client.HTTPSConnection(address, timeout=90, context=tls)
            if tls
            else http.client.HTTPConnection(address, timeout=90)
        )
        self._test.addCleanup(connection.close)
        return connection

    def get(self, path: str, url: str = "", **headers: str) -> Reply:
        connection = self.connect(url=url)
        connection.request("GET", path, headers=headers)
        reply = Reply.of(connection)
        connection.close()
        return reply

    def send(
        self,
        body: Json | bytes | Iterable[bytes] = SCENE,
        query: str = "",
        tls: ssl.SSLContext | None = None,
        **headers: str,
    ) -> http.client.HTTPConnection:
        """POST /render, with its reply still to be read. In a header's name, _ stands for -."""
        connection = self.connect(tls)
        connection.request(
            "POST",
            f"/render?{query}",
            json.dumps(body).encode() if isinstance(body, dict) else body,
            {name.replace("_", "-"): value for name, value in headers.items()},
        )
        return connection

    def post(self, *arguments: Any, **headers: Any) -> Reply:
        connection = self.send(*arguments, **headers)
        reply = Reply.of(connection)
        connection.close()
        return reply

    def metrics(self) -> dict[str, float]:
        """By series, as in 'karat_frames_total{lane="CPU"}'."""
        lines = self.get("/metrics", self.metrics_url).body.decode().splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {series: float(value) for series, value in pairs}

    def wait_until_running(self, count: int) -> None:
        wait_for(lambda: self.metrics()["karat_running_requests"] == count, f"{count} running requests")
