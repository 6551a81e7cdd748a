"""A large field of a message, put in and taken out as bytes. Protobuf would copy it once or twice more."""

from google.protobuf.message import Message

_VARINT, _FIXED64, _LENGTH_DELIMITED = 0, 1, 2


def _varint(value: int) -> bytes:
    groups = [value >> shift & 0x7F for shift in range(0, value.bit_length() or 1, 7)]
    return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])


def _varint_at(wire: memoryview, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = shift = 0
    while wire[at] & 0x80:
        value |= (wire[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | wire[at] << shift, at + 1


def with_field(message: Message, number: int, part: Message) -> bytes:
    """The message on the wire, as if it held `part` in that field."""
    # No field is required, so the search for missing ones, a third of the time, can be left out.
    content: bytes = part.SerializePartialToString()
    rest: bytes = message.SerializeToString()
    return rest + _varint(number << 3 | _LENGTH_DELIMITED) + _varint(len(content)) + content


def split_off(wire: memoryview, number: int) -> tuple[bytes, memoryview]:
    """The message without that field, and the field's content, which is empty if there is none."""
    at = 0
    while at < len(wire):
        start = at
        tag, at = _varint_at(wire, at)
        if tag & 7 not in (_VARINT, _LENGTH_DELIMITED):
            at += 8 if tag & 7 == _FIXED64 else 4
            continue
        value, at = _varint_at(wire, at)
        if tag == number << 3 | _LENGTH_DELIMITED:
            end = at + value
            return bytes(wire[:start]) + wire[end:], wire[at:end]
        if tag & 7 == _LENGTH_DELIMITED:
            at += value
    return bytes(wire), wire[:0]
