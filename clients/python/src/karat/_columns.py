"""Arrays -> the packed columns of a message, without a step in Python for each element."""

from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from numpy.typing import ArrayLike, NDArray

FLOATS = {FieldDescriptor.TYPE_DOUBLE: "<f8", FieldDescriptor.TYPE_FLOAT: "<f4"}
PACKED_TYPES = {
    *FLOATS,
    FieldDescriptor.TYPE_FIXED32,
    FieldDescriptor.TYPE_SINT32,
    FieldDescriptor.TYPE_UINT32,
}

_POSITIONS = {"anchors", "centers", "points"}
_LENGTH_DELIMITED = 2


def _varints(values: ArrayLike) -> bytes:
    """Of 32-bit values."""
    rest = np.asarray(values, np.uint32).reshape(-1, 1) >> np.arange(0, 35, 7, dtype=np.uint32)
    groups = (rest & 0x7F).astype(np.uint8)
    groups[rest > 0x7F] |= 0x80
    needed = rest > 0
    needed[:, 0] = True
    return groups[needed].tobytes()


def whole_numbers(array: NDArray[Any], most: int, least: int = 0) -> NDArray[Any]:
    if array.size and not (array.min() >= least and array.max() <= most):
        raise ValueError(f"expected numbers from {least} to {most}")
    whole = array.astype(np.int32 if least < 0 else np.uint32)
    if array.dtype.kind == "f" and not np.array_equal(whole, array):
        raise ValueError("expected whole numbers")
    return whole


def _colours(array: NDArray[Any]) -> NDArray[Any]:
    """Packs rows of 3 or 4 channels as 0xRRGGBBAA. Colours that are packed already pass through."""
    if array.ndim < 2 or array.shape[-1] not in (3, 4) or array.dtype == np.uint32 or array.size == 0:
        return array
    if array.dtype.kind == "f":
        if not (array.min() >= 0 and array.max() <= 1):
            raise ValueError("expected channels from 0 to 1, or integers from 0 to 255")
        array = np.rint(array * 255)
    elif array.max() > 255:
        return array
    channels = np.full((*array.shape[:-1], 4), 255, np.uint8)
    channels[..., : array.shape[-1]] = whole_numbers(array, 255)
    return channels.view(">u4")


def extend_column(message: Message, field: FieldDescriptor, values: ArrayLike, in_3d: bool) -> None:
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise ValueError("holds masked values")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"expected numbers, not {array.dtype.name}")
    # Flattened, rows of the wrong width would still make a picture.
    width = 3 if in_3d else 2
    if field.name.removesuffix("3d") in _POSITIONS and array.ndim > 1 and array.shape[-1] % width:
        raise ValueError(f"expected {width} numbers a point, but the array's shape is {array.shape}")

    if field.type in FLOATS:
        payload = array.astype(FLOATS[field.type], copy=False).tobytes()
    elif field.type == FieldDescriptor.TYPE_FIXED32:
        payload = whole_numbers(_colours(array), 0xFFFFFFFF).astype("<u4", copy=False).tobytes()
    elif field.type == FieldDescriptor.TYPE_SINT32:
        signed = whole_numbers(array, 2**31 - 1, -(2**31)).ravel()
        payload = _varints(((signed << 1) ^ (signed >> 31)).view(np.uint32))
    else:
        payload = _varints(whole_numbers(array, 0xFFFFFFFF))
    message.MergeFromString(_varints([field.number << 3 | _LENGTH_DELIMITED, len(payload)]) + payload)
