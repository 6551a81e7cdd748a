"""A server opens no file, so assets travel as bytes."""

import json
from pathlib import Path
from typing import Any


def read_asset(assets: Any, name: str, file: Path) -> None:
    """Into a message's map of assets. An atlas's symbol map brings along those of its layers that exist."""
    assets[name].data = content = file.read_bytes()
    if file.suffix.lower() != ".json":
        return
    try:
        layers = [layer for layer in json.loads(content)["layer_files"] if (file.parent / layer).is_file()]
    except (ValueError, KeyError, TypeError):
        return  # the server says what is wrong with it
    for layer in layers:
        if f"{name}/{layer}" not in assets:
            assets[f"{name}/{layer}"].data = (file.parent / layer).read_bytes()
