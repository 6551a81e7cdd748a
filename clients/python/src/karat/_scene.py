"""Builders for scenes. Fields have the names that they have in the schema."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError

from ._assets import read_asset
from ._fields import fill, find_field
from ._kinds import ItemKinds
from .v1 import scene_pb2

SCENE_SUFFIXES = (".json", ".pb")


class Items(ItemKinds):
    """A list of items, with a method for each kind: a layer's, or one of its own for a group or a mask."""

    def __init__(self, layer: scene_pb2.Layer | None = None) -> None:
        self._items = (scene_pb2.Layer() if layer is None else layer).items

    def add(self, kind: str, /, **fields: Any) -> "Items":
        """Appends an item. Fields that any item may have, such as clip, stand among those of its kind."""
        item = self._items.add()
        try:
            body = getattr(fill(item, {kind: {}}), kind)
            shared = [name for name in fields if not find_field(body, name) and find_field(item, name)]
            fill(item, {name: fields.pop(name) for name in shared}, f"{kind}.")
            fill(body, fields, f"{kind}.")
        except BaseException:
            del self._items[-1]
            raise
        return self

    def __iter__(self) -> Iterator[scene_pb2.Item]:
        return iter(self._items)


class Scene(ItemKinds):
    """A scene. Items that are added to it directly go to its last layer."""

    def __init__(self, width: int, height: int, **fields: Any) -> None:
        self.message = fill(scene_pb2.Scene(), {"width": width, "height": height, **fields})

    def layer(self, name: str = "", **fields: Any) -> Items:
        """Appends a layer, and returns its items."""
        self.message.layers.append(fill(scene_pb2.Layer(), {"name": name, **fields}))
        return Items(self.message.layers[-1])

    def add(self, kind: str, /, **fields: Any) -> "Scene":
        layers = self.message.layers
        (Items(layers[-1]) if layers else self.layer()).add(kind, **fields)
        return self

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> "Scene":
        """Reads a .json or .pb file, and the files that its assets name."""
        path, scene = Path(file), cls(0, 0)
        try:
            if _is_json(path):
                json_format.Parse(path.read_text("utf-8-sig"), scene.message)
            else:
                scene.message.ParseFromString(path.read_bytes())
        except (json_format.ParseError, DecodeError, UnicodeError) as error:
            raise ValueError(f"{path}: {error}") from None
        assets = scene.message.assets
        for name in [name for name in assets if assets[name].HasField("file")]:
            read_asset(assets, name, path.parent / assets[name].file)
        return scene

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes a .json or .pb file."""
        path = Path(file)
        if _is_json(path):
            path.write_text(json_format.MessageToJson(self.message, sort_keys=True) + "\n", "utf-8")
        else:
            path.write_bytes(self.message.SerializeToString(deterministic=True))


def _is_json(path: Path) -> bool:
    if path.suffix.lower() not in SCENE_SUFFIXES:
        raise ValueError(f"{path}: a scene's file ends in .json or .pb")
    return path.suffix.lower() == ".json"
