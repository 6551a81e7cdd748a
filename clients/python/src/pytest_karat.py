"""The fixtures karat_client and karat_golden.

Every pytest run loads this module, so the client, NumPy and gRPC are imported only once a test asks for them.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    import karat


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("karat").addoption(
        "--karat-server",
        metavar="TARGET",
        help="the server to use; default KARAT_SERVER, or else a local one",
    )
    parser.addini("karat_goldens", "the folder of goldens, from the root folder", default="goldens")
    parser.addini("karat_out", "where failed tests leave their pictures", default="karat-out/tests")


def _folder(config: pytest.Config, variable: str, setting: str) -> Path:
    if given := os.environ.get(variable):
        return config.invocation_params.dir / given
    return config.rootpath / str(config.getini(setting))


def _golden_name(node: pytest.Item) -> str:
    """As in tests/test_map/TestZoom.test_far-2, and a name of its own on every file system."""
    module, _, test = node.nodeid.partition("::")
    plain = re.sub(r"[^\w.-]+", "-", test.replace("::", "."), flags=re.ASCII).strip("-")[:120]
    function, bracket, parameters = test.replace("::", ".").partition("[")
    if plain != function + "-" * len(bracket) + parameters[:-1].lower():
        plain += "-" + hashlib.sha256(test.encode()).hexdigest()[:8]
    return "/".join([*(part.lstrip(".") or "_" for part in Path(module).with_suffix("").parts), plain])


@pytest.fixture(scope="session")
def karat_client(pytestconfig: pytest.Config) -> "Iterator[karat.Client]":
    """A karat.Client. It starts a local server if none is named."""
    import karat

    with karat.Client(pytestconfig.getoption("karat_server")) as client:
        yield client


@pytest.fixture
def karat_golden(karat_client: "karat.Client", request: pytest.FixtureRequest) -> "karat.GoldenChecker":
    """Call it with a scene, an array or a PIL image, and perhaps a name. The default name is the test's."""
    import karat

    goldens = _folder(request.config, "KARAT_GOLDENS", "karat_goldens")
    out = _folder(request.config, "KARAT_TESTS_OUT", "karat_out")
    return karat.GoldenChecker(karat_client, goldens, out, _golden_name(request.node))
