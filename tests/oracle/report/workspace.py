"""A folder in which the page's tests run the real program, as a user would."""

import json
import os
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path


def png(width, height, pixel, depth=8):
    """An RGBA file whose pixels are pixel(x, y)."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    layout = ">4B" if depth == 8 else ">4H"
    rows = b"".join(
        b"\0" + b"".join(struct.pack(layout, *pixel(x, y)) for x in range(width)) for y in range(height)
    )
    header = struct.pack(">IIBBBBB", width, height, depth, 6, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


class Workspace:
    def __init__(self, program, test):
        self._program = program
        self._test = test
        self._environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("KARAT_", "NORNIR_"))
        }
        self.root = Path(test.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())

    def run(self, *arguments):
        return subprocess.run(
            [self._program, *arguments],
            cwd=self.root,
            env=self._environment,
            capture_output=True,
            text=True,
            check=False,
        )

    def check(self, source="shots"):
        """The names of the cases that did not pass."""
        done = self.run("check", source, "--goldens", "goldens", "--lane", "cpu", "--json")
        self._test.assertTrue(done.stdout, done.stderr)
        return [case["name"] for case in json.loads(done.stdout)["cases"] if case["status"] != "PASSED"]

    def offline_page(self):
        """The report's address, after its folder has been moved as a downloaded artifact's is."""
        return ((self.root / "karat-out").rename(self.root / "the artifact") / "report.html").as_uri()

    def review(self):
        """The address of `karat review`, which runs until the test ends."""
        server = subprocess.Popen(
            [self._program, "review"], cwd=self.root, env=self._environment, stdout=subprocess.PIPE, text=True
        )

        def stop():
            server.terminate()
            server.communicate()
            self._test.assertEqual(server.returncode, 0)

        self._test.addCleanup(stop)
        return server.stdout.readline().split()[-1]
