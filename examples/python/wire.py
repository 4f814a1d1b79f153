"""The encodings and primitives of docs/reference/protocol.md: transcripts, protobuf, DER and JSON."""

import base64
import hashlib
import hmac
import json
import urllib.error
import urllib.request
from collections import defaultdict
from typing import Any

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

Field = bytes | str | int
Json = dict[str, Any]
unbase64 = base64.b64decode


class RefusedError(Exception):
    """A service's refusal, or one of this client's own checks."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(f"{detail} ({code})")
        self.code = code


def require(holds: object, what: str) -> None:
    if not holds:
        raise RefusedError("untrusted", f"cannot verify {what}")


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def mac(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, "sha256")


def kdf(secret: bytes, info: bytes) -> bytes:
    return HKDF(SHA256(), 32, None, info).derive(secret)


def transcript(label: str, *fields: Field) -> bytes:
    out = b""
    for field in (f"pqtrust {label}", *fields):
        data = field.to_bytes(8, "big") if isinstance(field, int) else _bytes(field)
        out += len(data).to_bytes(4, "big") + data
    return out


def encode(fields: dict[int, Field]) -> bytes:
    """Makes a protobuf message from its fields by number. To repeat a field, join two messages."""
    out = b""
    for number, value in fields.items():
        if isinstance(value, int):
            out += _varint(number << 3) + _varint(value)
        else:
            out += _varint(number << 3 | 2) + _varint(len(_bytes(value))) + _bytes(value)
    return out


class Message:
    """A protobuf message that was received."""

    def __init__(self, data: bytes) -> None:
        self.numbers: dict[int, int] = defaultdict(int)
        self.repeated: dict[int, list[bytes]] = defaultdict(list)
        while data:
            tag, data = _read_varint(data)
            value, data = _read_varint(data)
            if tag & 7 == 0:
                self.numbers[tag >> 3] = value
            else:
                require(tag & 7 == 2 and value <= len(data), "a message's encoding")
                self.repeated[tag >> 3].append(data[:value])
                data = data[value:]

    def __getitem__(self, number: int) -> bytes:
        return (self.repeated[number] or [b""])[-1]

    def seconds(self, number: int) -> int:
        return Message(self[number]).numbers[1]


def der(tag: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    size = len(body).to_bytes((len(body).bit_length() + 7) // 8 or 1, "big")
    return bytes([tag]) + (size if len(body) < 0x80 else bytes([0x80 | len(size)]) + size) + body


def call(url: str, token: str = "", body: Json | None = None) -> Json:
    """Sends a GET, or with a body a POST."""
    data = None if body is None else json.dumps(body, default=_base64).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    if token:
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            return dict(json.load(response))
    except urllib.error.HTTPError as error:
        problem = json.load(error)
        raise RefusedError(problem["code"], problem["detail"]) from None


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _bytes(value: bytes | str) -> bytes:
    return value.encode() if isinstance(value, str) else value


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _read_varint(data: bytes) -> tuple[int, bytes]:
    end = next(at for at, byte in enumerate(data) if byte < 0x80) + 1
    return sum((byte & 0x7F) << 7 * at for at, byte in enumerate(data[:end])), data[end:]
