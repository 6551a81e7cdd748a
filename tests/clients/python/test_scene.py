"""Building scenes, which needs no server."""

import sys
from pathlib import Path

import karat
import numpy as np
import pytest
from google.protobuf import json_format
from karat.v1 import scene_pb2


def first_item(scene):
    return json_format.MessageToDict(scene.message.layers[0].items[0])


def test_the_wheel_is_typed_and_has_a_method_for_every_kind():
    package = Path(karat.__file__).parent
    assert (package / "py.typed").exists()
    assert (package / "v1/scene_pb2.pyi").exists()
    for kind in scene_pb2.Item.DESCRIPTOR.oneofs_by_name["kind"].fields:
        [item] = getattr(karat.Items(), kind.name)()
        assert item.WhichOneof("kind") == kind.name


@pytest.mark.parametrize(
    "centers",
    [
        [1, 2, 3, 4],
        [(1, 2), (3, 4)],
        np.array([[1, 3], [2, 4]], np.int16).T,
        np.array([[1, 2, 9], [3, 4, 9]], ">f4")[:, :2],
    ],
)
def test_any_array_is_a_column(centers):
    scene = karat.Scene(8, 8).quads(centers=centers, radius=2, color="red", shape="ring", clip=(0, 1, 2, 3))
    assert first_item(scene) == {
        "clip": {"y": 1, "width": 2, "height": 3},
        "quads": {"shape": "RING", "centers": [1, 2, 3, 4], "radius": [2], "color": ["red"]},
    }


@pytest.mark.parametrize(
    "rgba",
    [
        [0xFF0033FF],
        [[255, 0, 51]],
        np.array([[255, 0, 51, 255]], np.uint8),
        np.array([[1, 0, 0.2, 1]]),
    ],
)
def test_colours_come_packed_or_as_channels(rgba):
    assert first_item(karat.Scene(8, 8).lines(rgba=rgba)) == {"lines": {"rgba": [0xFF0033FF]}}


def test_indices_keep_their_values():
    indices = [0, 1, 127, 128, 16383, 16384, 2**21, 2**28 - 1, 2**28, 2**32 - 1]
    assert first_item(karat.Scene(8, 8).mesh(indices=np.array(indices))) == {"mesh": {"indices": indices}}


def test_signed_columns_keep_their_values():
    colours = [-1, 0, 1, -64, 64, 255, -(2**31), 2**31 - 1]
    scene = karat.Scene(8, 8).cells(screen={"packed": {"fg": np.reshape(colours, (2, 4)), "bg": -1}})
    assert first_item(scene) == {"cells": {"screen": {"packed": {"fg": colours, "bg": [-1]}}}}


def test_nested_fields_have_short_forms():
    path = karat.Items().path(polygon=np.eye(2), fill="teal", stroke={"paint": "red", "miterLimit": 2})
    assert first_item(karat.Scene(8, 8).group(items=path, opacity=0))["group"] == {
        "opacity": 0,
        "items": [
            {
                "path": {
                    "polygon": {"points": [1, 0, 0, 1]},
                    "fill": {"color": "teal"},
                    "stroke": {"paint": {"color": "red"}, "miterLimit": 2},
                }
            }
        ],
    }


def test_python_does_no_work_for_each_element():
    def steps_for(count):
        points, colours, edges = np.zeros((count, 2)), np.zeros((count, 4)), np.zeros((count, 2), int)
        steps = []

        def trace(*_):
            steps.append(None)
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        karat.Scene(8, 8).graph(nodes={"quads": {"centers": points, "rgba": colours}}, edges=edges)
        sys.settrace(earlier)
        return len(steps)

    steps_for(1)
    assert steps_for(10_000) == steps_for(10)


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("circle", {}, "circle: Item has no such field"),
        ("quads", {"centre": [1, 2]}, "quads.centre: Quads has no such field"),
        ("quads", {"centers": np.zeros((2, 3))}, "quads.centers: expected 2 numbers a point"),
        ("points3d", {"centers": np.zeros((3, 2))}, "points3d.centers: expected 3 numbers a point"),
        ("quads", {"radius": [1, None]}, "quads.radius: expected numbers"),
        ("quads", {"radius": np.ma.array([1, 2], mask=[0, 1])}, "quads.radius: holds masked"),
        ("quads", {"shape": "star"}, "quads.shape: expected one of CIRCLE"),
        ("quads", {"rgba": [-1]}, "quads.rgba: expected numbers from 0"),
        ("quads", {"rgba": [[255.0, 0, 0]]}, "quads.rgba: expected channels from 0 to 1"),
        ("mesh", {"indices": [0.5]}, "mesh.indices: expected whole numbers"),
        ("path", {"d": "M0 0", "rect": (0, 0, 1, 1)}, "path.rect: cannot be given together with d"),
        ("group", {"items": [{"text": {"x": "left"}}]}, r"group.items\[0\].text.x: "),
    ],
)
def test_a_mistake_names_its_field_and_adds_nothing(kind, fields, message):
    items = karat.Items()
    with pytest.raises(ValueError, match=f"^{message}"):
        items.add(kind, **fields)
    assert list(items) == []


def test_a_symbol_map_brings_its_layers(tmp_path):
    (tmp_path / "map.json").write_text('{"layer_files": ["one.png", "absent.png"]}')
    (tmp_path / "one.png").write_bytes(b"bytes")
    scene = karat.Scene(8, 8, assets={"atlas": tmp_path / "map.json"})
    assert sorted(scene.message.assets) == ["atlas", "atlas/one.png"]


@pytest.mark.parametrize("name", ["scene.JSON", "scene.pb"])
def test_files_round_trip_with_their_assets(tmp_path, name):
    (tmp_path / "logo.bin").write_bytes(b"bytes")
    karat.Scene(8, 8, assets={"logo": {"file": "logo.bin"}}).image(asset="logo").save(tmp_path / name)
    if name.endswith("JSON"):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + (tmp_path / name).read_bytes())
    expected = karat.Scene(8, 8, assets={"logo": tmp_path / "logo.bin"}).image(asset="logo")
    assert karat.Scene.load(tmp_path / name).message == expected.message
