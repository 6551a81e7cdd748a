"""The client of Karat, a render service and golden-image oracle. A server does all the work."""

from ._client import Client, Comparison
from ._connection import KaratError
from ._golden import GoldenChecker
from ._pictures import Frame
from ._scene import Items, Scene
from ._server import LocalServer
from .v1 import VERSION

__version__ = VERSION
__all__ = ["Client", "Comparison", "Frame", "GoldenChecker", "Items", "KaratError", "LocalServer", "Scene"]
