"""Python values -> any of the API's messages, guided by the schema alone."""

import os
from collections.abc import Iterable, Iterator, Mapping, MutableSequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from numpy.typing import ArrayLike

from ._assets import read_asset
from ._columns import PACKED_TYPES, extend_column, whole_numbers
from .v1 import scene_pb2

# A message, a mapping of its fields, or their values in order. A colour stands for a paint, and bytes or a
# path for an asset.
Fields: TypeAlias = "Message | Mapping[str, Any] | Iterable[Any] | ArrayLike | os.PathLike[str]"
AnyMessage = TypeVar("AnyMessage", bound=Message)


class FieldError(ValueError):
    """Its text begins with the way to the field."""


@contextmanager
def _errors_at(path: str) -> Iterator[None]:
    try:
        yield
    except FieldError:
        raise
    except (TypeError, ValueError) as error:
        raise FieldError(f"{path}: {error}") from None


def _scalar(field: FieldDescriptor, value: Any) -> Any:
    if field.type == FieldDescriptor.TYPE_BYTES and not isinstance(value, bytes | str):
        return whole_numbers(np.asarray(value), 255).astype(np.uint8).tobytes()
    if field.enum_type is None or not isinstance(value, str):
        return value.item() if isinstance(value, np.generic) else value
    names = field.enum_type.values_by_name
    if value.upper() not in names:
        raise ValueError(f"expected one of {', '.join(names)}, not {value!r}")
    return names[value.upper()].number


def _expand_shorthand(message: Message, value: Any) -> Mapping[str, Any]:
    names = [field.name for field in message.DESCRIPTOR.fields]
    if isinstance(value, Mapping):
        return value
    if isinstance(value, str) and "color" in names:
        return {"color": value}
    if isinstance(value, bytes) and "data" in names:
        return {"data": value}
    if len(names) == 1:
        return {names[0]: value}
    if isinstance(value, list | tuple | np.ndarray) and len(value) <= len(names):
        return dict(zip(names, value, strict=False))
    raise ValueError(f"expected the fields of a {message.DESCRIPTOR.name}: {', '.join(names)}")


def _fill_message(message: Message, value: Any, path: str) -> None:
    with _errors_at(path):
        if isinstance(value, Message):
            message.MergeFrom(value)
        else:
            fill(message, _expand_shorthand(message, value), f"{path}.")


def _fill_field(message: Message, field: FieldDescriptor, value: Any, path: str) -> None:
    held = getattr(message, field.name)
    if isinstance(held, Message):
        held.SetInParent()
        _fill_message(held, value, path)
    elif isinstance(held, Mapping):
        entries: Any = held
        for key, entry in dict(value).items():
            if isinstance(entry, os.PathLike) and isinstance(entries[key], scene_pb2.Asset):
                read_asset(entries, key, Path(entry))
            elif isinstance(entries[key], Message):
                _fill_message(entries[key], entry, f"{path}[{key!r}]")
            else:
                entries[key] = entry
    elif not isinstance(held, MutableSequence):
        setattr(message, field.name, _scalar(field, value))
    elif field.type in PACKED_TYPES:
        extend_column(message, field, value, in_3d="3d" in path)
    else:
        _extend(held, field, value, path)


def _extend(held: Any, field: FieldDescriptor, value: Any, path: str) -> None:
    if isinstance(value, np.ndarray) and field.message_type is None:
        held.extend(value.ravel().tolist())
        return
    is_one = isinstance(value, str | Mapping | Message) or not isinstance(value, Iterable)
    values = [value] if is_one else value
    if field.message_type is not None:
        for index, entry in enumerate(values):
            _fill_message(held.add(), entry, f"{path}[{index}]")
    else:
        held.extend(values if field.enum_type is None else [_scalar(field, entry) for entry in values])


def find_field(message: Message, name: str) -> FieldDescriptor | None:
    """By its name in the schema or in JSON. A Python keyword may end in an underscore."""
    descriptor: Any = message.DESCRIPTOR
    found: FieldDescriptor | None = descriptor.fields_by_name.get(name.removesuffix("_"))
    return found or next((field for field in descriptor.fields if field.json_name == name), None)


def fill(message: AnyMessage, fields: Mapping[str, Any], prefix: str = "") -> AnyMessage:
    """Sets these fields of the message, and returns it. None leaves a field as it is."""
    for name, value in fields.items():
        if value is None:
            continue
        with _errors_at(prefix + name):
            field = find_field(message, name)
            if field is None:
                known = ", ".join(known.name for known in message.DESCRIPTOR.fields)
                raise ValueError(f"{message.DESCRIPTOR.name} has no such field; it has {known}")
            # Protobuf would drop the other in silence.
            rival = field.containing_oneof and message.WhichOneof(field.containing_oneof.name)
            if rival and rival != field.name:
                raise ValueError(f"cannot be given together with {rival}")
            _fill_field(message, field, value, prefix + name)
    return message
