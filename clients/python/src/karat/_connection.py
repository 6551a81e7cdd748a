"""A gRPC channel to a server or a farm, set up from the same variables as the karat program reads."""

import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import grpc
from google.protobuf.message import Message

from .v1 import service_pb2

File: TypeAlias = "str | os.PathLike[str] | None"

_SERVICE = "karat.v1.Karat"
_CALLS_IN_FLIGHT = 8
_RETRIES = {
    "maxAttempts": 5,
    "initialBackoff": "0.1s",
    "maxBackoff": "2s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"],
}
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "healthCheckConfig": {"serviceName": _SERVICE},
    "methodConfig": [{"name": [{"service": _SERVICE}], "retryPolicy": _RETRIES}],
}
_LOOPBACK = re.compile(r"(dns:/*|ipv[46]:)?(localhost|127(\.\d+){3}|\[::1\])(:|$)", re.IGNORECASE)


class KaratError(Exception):
    """A refusal or a fault. `code` names a gRPC status, such as INVALID_ARGUMENT."""

    def __init__(self, message: str, code: str = "UNKNOWN") -> None:
        super().__init__(message)
        self.code = code


def _read(file: File, variable: str) -> bytes | None:
    path = file or os.environ.get(variable)
    return Path(path).read_bytes() if path else None


def token_from_environment() -> str:
    listed = (_read(None, "KARAT_TOKEN_FILE") or b"").decode("utf-8-sig").strip().splitlines()
    return os.environ.get("KARAT_TOKEN") or (listed[0] if listed else "")


def tls_credentials(tls: bool | None, ca: File, cert: File, key: File) -> Any:
    """None for plaintext. What is not given comes from the environment."""
    if tls is False:
        return None
    files = (
        _read(ca, "KARAT_TLS_CA"),
        _read(key, "KARAT_TLS_CLIENT_KEY"),
        _read(cert, "KARAT_TLS_CLIENT_CERT"),
    )
    if (files[1] is None) != (files[2] is None):
        raise ValueError("a client certificate and its key go together")
    switched_on = os.environ.get("KARAT_TLS", "").lower() not in ("", "0", "false", "no", "off")
    wanted = tls or switched_on or any(file is not None for file in files)
    return grpc.ssl_channel_credentials(*files) if wanted else None


class Connection:
    def __init__(self, target: str, token: str, credentials: Any, timeout: float | None) -> None:
        token = token.strip()
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token may hold only printable ASCII characters")
        self._target, self._timeout = target, timeout
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        options = [
            ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
            ("grpc.max_receive_message_length", -1),
            # A request that outgrows this buffer is never retried.
            ("grpc.per_rpc_retry_buffer_size", 2**31 - 1),
            # Servers come and go within seconds, and the defaults wait for up to two minutes.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 2000),
            ("grpc.dns_min_time_between_resolutions_ms", 1000),
            # Without pings, a server that vanished in mid-call would be waited for without end.
            ("grpc.keepalive_time_ms", 30_000),
            ("grpc.http2.max_pings_without_data", 0),
            # A proxy's own loopback is another.
            ("grpc.enable_http_proxy", int(not _LOOPBACK.match(target))),
        ]
        self._channel = (
            grpc.secure_channel(target, credentials, options)
            if credentials
            else grpc.insecure_channel(target, options)
        )

    def _method(self, name: str) -> Any:
        return self._channel.unary_unary(f"/{_SERVICE}/{name}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            code = error.code().name
            place = "" if code in ("INVALID_ARGUMENT", "OUT_OF_RANGE") else f"server {self._target}: "
            raise KaratError(place + (error.details() or code), code) from None

    def call(self, name: str, request: Message | bytes) -> Any:
        wire = request if isinstance(request, bytes) else request.SerializeToString()
        return getattr(service_pb2, f"{name}Reply").FromString(self.call_raw(name, wire))

    def call_raw(self, name: str, request: bytes) -> bytes:
        with self._errors():
            reply: bytes = self._method(name)(request, self._timeout, self._metadata)
        return reply

    def call_each_raw(self, name: str, requests: Iterable[bytes]) -> Iterator[bytes]:
        """In order. Separate calls, unlike a stream, are spread over a farm and retried one by one."""
        calls: deque[Any] = deque()
        try:
            with self._errors():
                for request in requests:
                    calls.append(self._method(name).future(request, self._timeout, self._metadata))
                    if len(calls) == _CALLS_IN_FLIGHT:
                        yield calls.popleft().result()
                while calls:
                    yield calls.popleft().result()
        finally:
            for call in calls:
                call.cancel()

    def stream(self, name: str, request: Message) -> Iterator[service_pb2.BatchReply]:
        method = self._channel.unary_stream(
            f"/{_SERVICE}/{name}", type(request).SerializeToString, service_pb2.BatchReply.FromString
        )
        call = method(request, self._timeout, self._metadata)
        try:
            with self._errors():
                yield from call
        finally:
            call.cancel()

    def close(self) -> None:
        self._channel.close()
