"""The calls that a server answers."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike

from ._connection import Connection, File, tls_credentials, token_from_environment
from ._fields import FieldError, fill
from ._pictures import Frame, Picture, image_input, warnings_of
from ._scene import SCENE_SUFFIXES, Scene
from ._server import LocalServer
from ._wire import split_off, with_field
from .v1 import compare_pb2, scan_pb2, scene_pb2, service_pb2

# A mapping is a scene's fields. A path may name anything that `karat render` reads.
Drawable: TypeAlias = "Scene | scene_pb2.Scene | Mapping[str, Any] | str | os.PathLike[str]"


@dataclass(frozen=True)
class Comparison:
    """True if the pictures match."""

    passed: bool
    report: compare_pb2.CompareReport
    #: A picture of the differences, if one was asked for.
    diff_png: bytes = field(repr=False)

    def __bool__(self) -> bool:
        return self.passed


def _may_hold_assets(json: bytes) -> bool:
    # Any letter of the key may be written as an escape.
    return any(sign in json for sign in (b'"assets"', rb"\u006", rb"\u007"))


def _loaded(scene: Drawable) -> Drawable:
    """For calls that take no file. The server would check a scene at its own size, not at the view's."""
    if isinstance(scene, str | os.PathLike) and Path(scene).suffix.lower() in SCENE_SUFFIXES:
        return Scene.load(scene)
    return scene


def _content_for_server(path: Path) -> bytes | None:
    """None for a file that Scene.load must read."""
    suffix = path.suffix.lower()
    if suffix == ".pb":
        return None
    content = path.read_bytes()
    # The server reads JSON a hundred times as fast, but opens no file that an asset names.
    return None if suffix == ".json" and _may_hold_assets(content) else content


def _request_apart(
    scene: Drawable, picture: str, view: Mapping[str, Any]
) -> tuple[service_pb2.RenderRequest, scene_pb2.Scene | None]:
    """A scene that is a message already is left out of the request, and comes beside it."""
    view = dict(view)
    lane = view.pop("lane", None) or os.environ.get("KARAT_LANE") or None
    request = fill(service_pb2.RenderRequest(), {"picture": picture, "lane": lane})
    imports = view.pop("import_options", None)
    if (size := view.pop("size", None)) is not None:
        try:
            view["fit_width"], view["fit_height"] = size
        except (TypeError, ValueError):
            raise FieldError(f"size: expected (width, height), not {size!r}") from None
    fill(request.view, view)
    if isinstance(scene, str | os.PathLike):
        path = Path(scene)
        if (content := _content_for_server(path)) is not None:
            return fill(request, {"file": {"name": path.name, "content": content, "options": imports}}), None
        scene = Scene.load(path)
    if isinstance(scene, Scene):
        return request, scene.message
    return (request, scene) if isinstance(scene, scene_pb2.Scene) else (fill(request, {"scene": scene}), None)


def _request(scene: Drawable, picture: str, view: Mapping[str, Any]) -> service_pb2.RenderRequest:
    request, message = _request_apart(scene, picture, view)
    if message is not None:
        request.scene.CopyFrom(message)
    return request


def _request_bytes(scene: Drawable, picture: str, view: Mapping[str, Any]) -> bytes:
    request, message = _request_apart(scene, picture, view)
    if message is None:
        return bytes(request.SerializeToString())
    return with_field(request, request.SCENE_FIELD_NUMBER, message)


def _frame(wire: bytes) -> Frame:
    reply, frame = split_off(memoryview(wire), service_pb2.RenderReply.FRAME_FIELD_NUMBER)
    _, pixels = split_off(frame, service_pb2.Frame.RGBA_FIELD_NUMBER)
    return Frame(service_pb2.RenderReply.FromString(reply), pixels)


def _warned_of(reply: service_pb2.RenderReply) -> service_pb2.RenderReply:
    """For the calls that give bytes, which have no place for warnings."""
    for warning in warnings_of(reply):
        warnings.warn(warning, stacklevel=3)
    return reply


class Client:
    """Talks to the server at `target`, or at KARAT_SERVER. Without either it starts one of its own.

    The token and TLS default to KARAT_TOKEN, KARAT_TLS_CA and the other variables of the karat program.
    Threads may share a client.

    The calls that draw take `size` (a width and height to fit inside), `lane`, `import_options` for a file,
    and the fields of a View, such as `scale`, `time` and `format`.
    """

    def __init__(
        self,
        target: str | None = None,
        *,
        token: str | None = None,
        tls: bool | None = None,
        tls_ca: File = None,
        tls_client_cert: File = None,
        tls_client_key: File = None,
        timeout: float | None = None,
    ) -> None:
        target = target or os.environ.get("KARAT_SERVER")
        self._server = None
        if target:
            token = token_from_environment() if token is None else token
            credentials = tls_credentials(tls, tls_ca, tls_client_cert, tls_client_key)
        else:
            self._server = LocalServer()
            target, token, credentials = self._server.target, self._server.token, None
        self._connection = Connection(target, token, credentials, timeout)

    def render(self, scene: Drawable, **view: Any) -> Frame:
        return _frame(self._connection.call_raw("Render", _request_bytes(scene, "RGBA", view)))

    def render_png(self, scene: Drawable, **view: Any) -> bytes:
        return _warned_of(self._connection.call("Render", _request_bytes(scene, "PNG", view))).png

    def render_exr(self, scene: Drawable, **view: Any) -> bytes:
        return _warned_of(self._connection.call("Render", _request_bytes(scene, "EXR", view))).exr

    def render_many(self, scenes: Iterable[Drawable], **view: Any) -> Iterator[Frame]:
        """In order, with several under way at once."""
        requests = (_request_bytes(scene, "RGBA", view) for scene in scenes)
        return map(_frame, self._connection.call_each_raw("Render", requests))

    def frames(
        self, scene: Drawable, count: int, *, first: int = 0, fps: float | None = None, **view: Any
    ) -> Iterator[Frame]:
        """Frame n is the scene at `time` + n / fps. The server draws only a few ahead of the reader."""
        fields = {"request": _request(scene, "RGBA", view), "first": first, "count": count, "fps": fps}
        return (
            Frame(replies[0].result, b"".join(reply.rows.rgba for reply in replies))
            for replies in self._replies_by_frame(fill(service_pb2.FramesRequest(), fields))
        )

    def render_animation(
        self,
        scene: Drawable,
        count: int,
        kind: Literal["GIF", "WEBP"] = "WEBP",
        *,
        first: int = 0,
        fps: float | None = None,
        plays: int = 0,
        **view: Any,
    ) -> bytes:
        """The same frames as one file, which plays without end unless `plays` says otherwise."""
        fields = {"first": first, "count": count, "fps": fps, "format": kind, "plays": plays}
        request = fill(service_pb2.FramesRequest(request=_request(scene, "NONE", view)), fields)
        if request.format == request.PICTURES:
            raise ValueError(f"kind: expected GIF or WEBP, not {kind!r}")
        file = io.BytesIO()
        for replies in self._replies_by_frame(request):
            _warned_of(replies[0].result)
            for piece in (reply.animation for reply in replies if reply.HasField("animation")):
                file.seek(piece.offset)
                file.write(piece.data)
        return file.getvalue()

    def _replies_by_frame(self, request: service_pb2.FramesRequest) -> Iterator[list[service_pb2.BatchReply]]:
        replies = []
        for reply in self._connection.stream("RenderFrames", request):
            replies.append(reply)
            if not reply.more:
                yield replies
                replies = []

    def scan(self, picture: Picture, **options: Any) -> scan_pb2.ScanReport:
        """Takes the fields of ScanOptions."""
        request = fill(service_pb2.ScanRequest(image=image_input(picture)), {"options": options})
        report: scan_pb2.ScanReport = self._connection.call("Scan", request).scan
        return report

    def compare(
        self, expected: Picture, actual: Picture, *, diff: bool = False, **tolerance: Any
    ) -> Comparison:
        """Takes the fields of CompareOptions. The default is exact."""
        request = service_pb2.CompareRequest(
            expected=image_input(expected), actual=image_input(actual), diff=diff
        )
        if mask := tolerance.pop("mask_file", None):
            tolerance["mask_image"] = Path(mask).read_bytes()
        fill(request.options, tolerance)
        reply = self._connection.call("Compare", request)
        return Comparison(getattr(reply.report, "pass"), reply.report, reply.diff_png)

    def pick(self, scene: Drawable, pixels: ArrayLike, **view: Any) -> list[service_pb2.PickReply.Hit]:
        """What is on top at each of these (x, y) pixels."""
        drawn = _request(_loaded(scene), "NONE", view)
        request = fill(
            service_pb2.PickRequest(scene=self._scene_of(drawn), view=drawn.view), {"pixels": pixels}
        )
        return list(self._connection.call("Pick", request).hits)

    def bench(self, scene: Drawable, runs: int = 0, **view: Any) -> service_pb2.BenchReply:
        """Times the scene on the server, without the network. The default is about a second of runs."""
        drawn = _request(_loaded(scene), "NONE", view)
        request = service_pb2.BenchRequest(
            scene=self._scene_of(drawn), view=drawn.view, lane=drawn.lane, runs=runs
        )
        reply: service_pb2.BenchReply = self._connection.call("Bench", request)
        return reply

    def convert(self, file: str | os.PathLike[str], **import_options: Any) -> Scene:
        """Any file that Karat reads, as a scene that can be added to."""
        scene = Scene(0, 0)
        scene.message = self._scene_of(_request(_loaded(file), "NONE", {"import_options": import_options}))
        return scene

    def _scene_of(self, drawn: service_pb2.RenderRequest) -> scene_pb2.Scene:
        if not drawn.HasField("file"):
            return drawn.scene
        file = drawn.file
        request = service_pb2.ConvertRequest(name=file.name, content=file.content, options=file.options)
        scene: scene_pb2.Scene = self._connection.call("Convert", request).scene
        return scene

    def info(self) -> service_pb2.InfoReply:
        reply: service_pb2.InfoReply = self._connection.call("Info", service_pb2.InfoRequest())
        return reply

    def close(self) -> None:
        self._connection.close()
        if self._server:
            self._server.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
