"""A matrix over several servers that are killed, replaced and added. FARM_CASES sets the matrix's size."""

import json
import os
import random
import shutil
import signal
import socket
import socketserver
import struct
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from servers import Json, Server, ServerTest, scene_of
from waiting import wait_for

SIZES = [f"{side}x{side}" for side in range(100, 120)]
SCENES = int(os.environ.get("FARM_CASES", 1600)) // len(SIZES)
DISCS = int(os.environ.get("FARM_DISCS", 100))


def haze(seed: int) -> Json:
    """It takes about a millisecond, so that the matrix cannot slip through between two looks at it."""
    dice = random.Random(seed)
    centers = [dice.randrange(100) for _ in range(2 * DISCS)]
    return scene_of(
        100, 100, centers=centers, radius=[50], aa=[40], rgba=[dice.getrandbits(32) for _ in range(DISCS)]
    )


def verdicts_in(result: Path) -> list[tuple[str, str, str]]:
    return sorted(
        (case["name"], case["status"], case["digest"]) for case in json.loads(result.read_text())["cases"]
    )


class NameServer(socketserver.UDPServer):
    """Answers every name with `hosts`, as Kubernetes does for a headless Service."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            query, port = self.request
            end = query.index(0, 12) + 5
            hosts = list(self.server.hosts) if query.startswith(b"\0\1", end - 4) else []
            records = [struct.pack(">HHHIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(host) for host in hosts]
            head = query[:2] + struct.pack(">5H", 0x8580, 1, len(records), 0, 0)
            port.sendto(head + query[12:end] + b"".join(records), self.client_address)

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.hosts: list[str] = []
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()


def answers_of(server: Server) -> int:
    return server.log_text().count('"method":"RenderBatch.request","status":"OK"')


class Farm(ServerTest):
    expected: list[tuple[str, str, str]] = []

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.command = ("check", f"{cls.project}/matrix.json", "--goldens", f"{cls.project}/goldens")

    def setUp(self) -> None:
        super().setUp()
        self.names = self.enterContext(NameServer())
        self.addCleanup(self.names.shutdown)
        self.servers: list[Server] = []
        self.result = self.root / "karat-out/result.json"
        Farm.expected = Farm.expected or self.make_goldens()

    def make_goldens(self) -> list[tuple[str, str, str]]:
        """Draws them in process, spoils some, and returns the verdicts that a check should then reach."""
        cases = [{"name": f"s{seed}", "inlineScene": haze(seed)} for seed in range(SCENES)]
        (self.project / "matrix.json").write_text(json.dumps({"axes": {"size": SIZES}, "cases": cases}))
        self.karat(*self.command, "--lane", "cpu")
        digests = {name: digest for name, _, digest in verdicts_in(self.result)}
        self.assertEqual(len(set(digests.values())), SCENES * len(SIZES))
        self.succeed("approve", "--all")
        spoilt = set(list(digests)[5::50])
        self.rendered("scene.json")
        for name in spoilt:
            shutil.copy(self.root / "out.png", self.project / f"goldens/{name}.png")
        self.result.unlink()
        return [
            (name, "DIFFERENT" if name in spoilt else "PASSED", digest) for name, digest in digests.items()
        ]

    def add_server(self, *arguments: str) -> Server:
        """Like pods, they share a port and differ in their addresses."""
        host = f"127.0.0.{len(self.servers) + 2}"
        port = self.servers[0].grpc.split(":")[1] if self.servers else 0
        closed = {"KARAT_HTTP": "", "KARAT_HEALTH": "", "KARAT_METRICS": ""}
        self.servers.append(
            Server(self, "--listen", f"{host}:{port}", "--threads", "1", *arguments, **closed)
        )
        self.names.hosts.append(host)
        return self.servers[-1]

    def start_check(self, target: str = "") -> None:
        port = self.servers[0].grpc.split(":")[1]
        target = target or f"dns://127.0.0.1:{self.names.server_address[1]}/farm.test.:{port}"
        self.check = self.start(*self.command, "--streams", "4", "--server", target)
        self.started = monotonic()

    def pace_until(self, condition: Callable[[], object], what: str) -> None:
        """Slows the servers until the check would last 20 s, so that it is under way on any machine."""

        def step() -> object:
            self.assertIsNone(self.check.poll(), f"the check ended before {what}")
            allowed = len(self.expected) * (0.1 + (monotonic() - self.started) / 20)
            ahead = sum(map(answers_of, self.servers)) > allowed
            self.signal_servers(signal.SIGSTOP if ahead else signal.SIGCONT)
            return condition()

        wait_for(step, what)

    def signal_servers(self, number: int) -> None:
        for server in self.servers:
            server.process.send_signal(number)

    def pace_until_used(self, server: Server) -> None:
        self.pace_until(lambda: answers_of(server) >= 10, f"{server.grpc} had work")

    def assert_every_case_once_and_right(self) -> None:
        self.signal_servers(signal.SIGCONT)
        errors = self.check.communicate(timeout=300)[1]
        self.assertEqual(self.check.returncode, 1, errors)
        self.assertEqual(verdicts_in(self.result), self.expected)
        print(
            f"{len(self.expected)} cases, {monotonic() - self.started:.1f} s, answers by server:",
            [answers_of(server) for server in self.servers],
        )

    def test_one_of_three_servers_is_killed_midway(self) -> None:
        for _ in range(3):
            self.add_server()
        self.start_check("ipv4:" + ",".join(server.grpc for server in self.servers))
        for server in self.servers:
            self.pace_until_used(server)
        victim, *survivors = self.servers
        self.pace_until(
            lambda: sum(map(answers_of, self.servers)) > len(self.expected) / 6, "a sixth was done"
        )
        # Frozen, it gathers requests, and the check cannot end without them.
        victim.process.send_signal(signal.SIGSTOP)
        for server in survivors:
            server.process.send_signal(signal.SIGCONT)
        with self.assertRaises(subprocess.TimeoutExpired):
            self.check.wait(0.5)
        before = sum(map(answers_of, survivors))
        victim.process.kill()
        self.assert_every_case_once_and_right()
        self.assertGreater(sum(map(answers_of, survivors)), before)

    def test_every_server_is_replaced_in_turn(self) -> None:
        old = [self.add_server() for _ in range(3)]
        self.start_check()
        for server in old:
            self.pace_until_used(server)
        for server in old:
            successor = self.add_server()
            self.names.hosts.remove(server.grpc.split(":")[0])
            server.process.terminate()
            self.pace_until(lambda: server.process.poll() is not None, f"{server.grpc} had drained")
            self.assertEqual(server.process.returncode, 0)
            self.assertNotIn('"level":"warning"', server.log_text())
            self.pace_until_used(successor)
        self.assert_every_case_once_and_right()

    def test_old_connections_end_so_that_a_new_server_is_found(self) -> None:
        first = self.add_server("--max-connection-age", "0.3")
        self.start_check()
        self.pace_until_used(first)
        self.pace_until_used(self.add_server())
        self.assert_every_case_once_and_right()


if __name__ == "__main__":
    unittest.main()
