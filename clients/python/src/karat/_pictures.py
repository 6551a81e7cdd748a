"""Pictures on their way to and from a server."""

import io
import os
import struct
import zlib
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray
from PIL import Image

from .v1 import post_pb2, scan_pb2, service_pb2

_SAMPLES = {post_pb2.RGBA8: "|u1", post_pb2.RGBA16: "<u2", post_pb2.RGBA16F: "<f2"}
_FORMATS = {samples: pixel_format for pixel_format, samples in _SAMPLES.items()}
_SIGNATURES = {".png": b"\x89PNG\r\n\x1a\n", ".exr": b"v/1\x01"}


def warnings_of(reply: service_pb2.RenderReply) -> list[str]:
    missing = reply.provenance.missing_glyphs
    return [*reply.provenance.warnings, *(f"no font has {character}" for character in missing)]


class Frame:
    """A rendered picture. NumPy takes it as an array."""

    def __init__(self, reply: service_pb2.RenderReply, pixels: bytes | memoryview) -> None:
        samples = np.require(np.frombuffer(pixels, _SAMPLES[reply.format]), requirements="A")
        samples.flags.writeable = False
        #: Read-only, of shape (height, width, 4): straight RGBA as uint8, unless the view names a format.
        self.array: NDArray[Any] = samples.reshape(reply.height, reply.width, 4)
        self.digest: str = reply.digest
        self.lane: str = service_pb2.DESCRIPTOR.enum_types_by_name["Lane"].values_by_number[reply.lane].name
        # A copy, because a part of a streamed reply would keep its rows alive.
        self.scan: scan_pb2.ScanReport = scan_pb2.ScanReport.FromString(reply.scan.SerializeToString())
        #: What an importer left out, and characters that no font had.
        self.warnings: list[str] = warnings_of(reply)

    def __array__(self, dtype: "DTypeLike | None" = None, copy: bool | None = None) -> NDArray[Any]:
        return self.array.astype(self.array.dtype if dtype is None else dtype, copy=bool(copy))

    def to_pil(self) -> Image.Image:
        if self.array.dtype != np.uint8:
            raise ValueError("Pillow holds only 8 bits a sample of RGBA")
        return Image.fromarray(self.array)

    def __repr__(self) -> str:
        return f"<karat.Frame {self.array.shape[1]}x{self.array.shape[0]} {self.digest}>"


# Bytes and paths are those of image files.
Picture: TypeAlias = "Frame | NDArray[Any] | Image.Image | bytes | str | os.PathLike[str]"


def _rgba(array: NDArray[Any]) -> NDArray[Any]:
    """Of grey, RGB or RGBA, with its samples in the API's byte order."""
    samples = array.dtype.newbyteorder("<")
    has_shape = array.size > 0 and (array.ndim == 2 or array.shape[2:] in [(3,), (4,)])
    if samples.str not in _FORMATS or not has_shape:
        raise ValueError(
            "a picture is uint8, uint16 or float16, of shape (height, width), (height, width, 3) or "
            f"(height, width, 4), not {array.dtype} of shape {array.shape}"
        )
    if array.shape[2:] == (4,):
        return array.astype(samples, copy=False)
    rgba = np.full((*array.shape[:2], 4), 1 if samples.kind == "f" else 256**samples.itemsize - 1, samples)
    rgba[..., :3] = np.atleast_3d(array)
    return rgba


def _png_of_image(image: Image.Image) -> bytes:
    # Pillow would cut these down to fit a PNG, or write only their first frame.
    if getattr(image, "n_frames", 1) > 1:
        raise ValueError("the image has several frames; pass a copy() of each")
    if image.mode == "I" and not 0 <= np.min(np.asarray(image)) <= np.max(np.asarray(image)) <= 0xFFFF:
        raise ValueError("the image's values do not fit in 16 bits")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _png_of_deep_rgba(rgba: NDArray[Any]) -> bytes:
    """Pillow cannot write colour at 16 bits."""
    height, width = rgba.shape[:2]
    rows = np.pad(np.ascontiguousarray(rgba, ">u2").view(np.uint8).reshape(height, -1), [(0, 0), (1, 0)])
    header = struct.pack(">IIBBBBB", width, height, 16, 6, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 3), b"IEND"]
    return _SIGNATURES[".png"] + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def image_input(picture: Picture) -> service_pb2.ImageInput:
    if isinstance(picture, str | os.PathLike):
        return service_pb2.ImageInput(file=Path(picture).read_bytes(), name=os.fspath(picture))
    if isinstance(picture, bytes):
        return service_pb2.ImageInput(file=picture)
    if isinstance(picture, Image.Image):
        return service_pb2.ImageInput(file=_png_of_image(picture))
    rgba = _rgba(np.asarray(picture))
    image = service_pb2.ImageInput()
    image.frame.height, image.frame.width = rgba.shape[:2]
    image.frame.format = _FORMATS[rgba.dtype.str]
    image.frame.rgba = rgba.tobytes()
    return image


def golden_extension(picture: Picture) -> str:
    """That of the golden which can hold this picture."""
    if isinstance(picture, Image.Image):
        return ".png"
    if not isinstance(picture, bytes | str | os.PathLike):
        if _rgba(np.asarray(picture)).dtype.kind == "f":
            raise ValueError("floats need an EXR: give the file, or the scene and a view of format RGBA16F")
        return ".png"
    file = image_input(picture).file
    for extension, signature in _SIGNATURES.items():
        if file.startswith(signature):
            return extension
    raise ValueError("a golden is a PNG or an EXR, and this file is neither")


def as_file(picture: Picture) -> bytes:
    if isinstance(picture, Image.Image | bytes | str | os.PathLike):
        return image_input(picture).file
    rgba = _rgba(np.asarray(picture))
    return _png_of_image(Image.fromarray(rgba)) if rgba.dtype == np.uint8 else _png_of_deep_rgba(rgba)
