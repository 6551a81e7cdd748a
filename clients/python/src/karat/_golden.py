"""Holds pictures against the goldens in a folder. The server gives the verdict."""

import os
import re
import shlex
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from ._client import Client, Drawable
from ._fields import fill
from ._pictures import Picture, as_file, golden_extension
from ._scene import Scene
from .v1 import post_pb2, scene_pb2

# As `karat review --tests` and `karat approve --tests` read them.
_EVIDENCE = ("expected", "diff", "actual")
# The karat program's rule, which keeps a name inside its folder on every system.
_BAD_NAME = re.compile(r"(^|/)(\.|/|$)|^_variants/|[\x00-\x1f\x7f\\]")
_GOLDEN_EXTENSIONS = (".png", ".exr")


class GoldenChecker:
    """Raises AssertionError unless a scene or picture matches its golden. Evidence goes to `out`."""

    def __init__(
        self, client: Client, goldens: str | os.PathLike[str], out: str | os.PathLike[str], name: str = ""
    ) -> None:
        self._client, self._goldens, self._out = client, Path(goldens).resolve(), Path(out).resolve()
        if self._goldens.is_relative_to(self._out) or self._out.is_relative_to(self._goldens):
            raise ValueError(f"the goldens in {goldens} and the tests' output in {out} must lie apart")
        self._default_name, self._unnamed = name, 0

    def __call__(
        self,
        actual: "Drawable | Picture",
        name: str | None = None,
        *,
        view: Mapping[str, Any] | None = None,
        **tolerance: Any,
    ) -> None:
        """`view` is as for Client.render, and the rest as for Client.compare."""
        __tracebackhide__ = True
        name = self._next_name() if name is None else name
        if _BAD_NAME.search(name):
            raise ValueError(f"{name!r} cannot name a golden: it must be a path inside the golden folder")
        picture = self._picture(actual, view)
        extension = golden_extension(picture)
        golden = self._goldens / (name + extension)
        expected = golden.read_bytes() if golden.exists() else b""
        for kind, either in product(_EVIDENCE, _GOLDEN_EXTENSIONS):
            self._file(kind, name + either).unlink(missing_ok=True)

        problem, diff = f"There is no golden at {golden}.", b""
        if golden.exists():
            if self._client.compare(golden, picture, **tolerance):
                return
            comparison = self._client.compare(golden, picture, diff=True, **tolerance)
            problem, diff = " ".join(comparison.report.reasons), comparison.diff_png
        for kind, content in zip(_EVIDENCE, (expected, diff, as_file(picture)), strict=True):
            if content:
                file = self._file(kind, name + (".png" if kind == "diff" else extension))
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)

        folders = shlex.join(["--tests", str(self._out), "--goldens", str(self._goldens)])
        raise AssertionError(
            f"{name}: {problem}\n"
            f"To look at the pictures: karat review {folders}\n"
            f"To approve this one: karat approve {folders} {'-- ' * name.startswith('-')}{shlex.quote(name)}"
        )

    def _next_name(self) -> str:
        self._unnamed += 1
        return self._default_name + (f"@{self._unnamed}" if self._unnamed > 1 else "")

    def _file(self, kind: str, name: str) -> Path:
        file = self._out / kind / name
        if not file.resolve().is_relative_to(self._out):
            raise ValueError(f"{file} leads out of {self._out} by a link")
        return file

    def _picture(self, actual: "Drawable | Picture", view: Mapping[str, Any] | None) -> Picture:
        is_file = isinstance(actual, str | os.PathLike) and Path(actual).suffix.lower() in _GOLDEN_EXTENSIONS
        if isinstance(actual, Scene | scene_pb2.Scene | Mapping | str | os.PathLike) and not is_file:
            view = view or {}
            has_floats = fill(scene_pb2.View(), {"format": view.get("format")}).format == post_pb2.RGBA16F
            return (self._client.render_exr if has_floats else self._client.render_png)(actual, **view)
        if view:
            raise ValueError("view: it does not apply to a picture")
        assert not isinstance(actual, Scene | scene_pb2.Scene | Mapping)
        return actual
