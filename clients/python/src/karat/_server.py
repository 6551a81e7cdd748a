"""A server of this process's own."""

import os
import secrets
import shutil
import subprocess
import tempfile
import weakref

from ._connection import KaratError

# The rest of Karat's variables would open further ports, or change who may call.
_KEPT_VARIABLES = {
    "KARAT_DEADLINE",
    "KARAT_FONTS",
    "KARAT_LANE",
    "KARAT_MEMORY",
    "KARAT_SIMD",
    "KARAT_THREADS",
}

# Stops the server when its standard input closes, as it does even if this process is killed.
_TIED_TO_PARENT = 'exec 3<&0; (read -r _ <&3; kill $$) >/dev/null 2>&1 & exec "$@"'


def _stop(process: "subprocess.Popen[str]", owner: int) -> None:
    if os.getpid() == owner:
        with process:
            process.kill()


class LocalServer:
    """Runs `karat serve` on a free loopback port, behind a token of its own, until it is closed.

    The program is the one that KARAT_PROGRAM names, or else karat on the PATH.
    """

    def __init__(self, *arguments: str) -> None:
        name = os.environ.get("KARAT_PROGRAM") or "karat"
        program = shutil.which(name)
        if program is None:
            raise KaratError(
                f"cannot find the program {name}: install Karat, set KARAT_PROGRAM, or name a server in "
                "KARAT_SERVER",
                "UNAVAILABLE",
            )
        self.token = secrets.token_hex(16)
        environment = {
            key: value
            for key, value in os.environ.items()
            if key in _KEPT_VARIABLES or not key.startswith("KARAT_")
        }
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            process = subprocess.Popen(
                [
                    "/bin/sh",
                    "-c",
                    _TIED_TO_PARENT,
                    "sh",
                    program,
                    "serve",
                    "--listen",
                    "127.0.0.1:0",
                    *arguments,
                ],
                env=environment | {"KARAT_TOKEN": self.token, "KARAT_LOG_LEVEL": "error"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,  # Ctrl-C at an interactive prompt is not meant for it
            )
            self._stop = weakref.finalize(self, _stop, process, os.getpid())
            assert process.stdout is not None
            _, listening, address = process.stdout.readline().partition("listening on ")
            if not listening:
                self.close()
                log.seek(0)
                raise KaratError(f"{program} did not start: {log.read().strip()}", "UNAVAILABLE")
        self.pid = process.pid
        self.target = address.strip()

    def close(self) -> None:
        self._stop()

    def __enter__(self) -> "LocalServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
