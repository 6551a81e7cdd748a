"""In a checkout, generates the schema's modules first. A source distribution already holds them."""

import re
import runpy
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
PACKAGE = HERE / "src/karat"

if not (HERE / "PKG-INFO").exists():
    runpy.run_path(str(HERE / "generate.py"), run_name="__main__")

# Newer releases of protoc write code that refuses a runtime older than themselves, and say so in it.
floor = re.search(r"Protobuf Python Version: (\S+)", (PACKAGE / "v1/scene_pb2.py").read_text("utf-8"))

setup(
    version=runpy.run_path(str(PACKAGE / "v1/__init__.py"))["VERSION"],
    install_requires=[
        "grpcio>=1.51",
        "numpy>=1.24",
        "pillow>=9.4",
        f"protobuf>={floor[1] if floor else '4.21'}",
    ],
)
