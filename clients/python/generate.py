"""Writes what follows from proto/: the messages, and a typed method for each item kind."""

import keyword
import re
import shutil
import subprocess
import tempfile
import textwrap
from collections.abc import Iterable
from pathlib import Path

from google.protobuf import descriptor_pb2 as schema
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

HEADING = '''"""Generated from the schema."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Literal, TypeVar

from numpy.typing import ArrayLike

from ._fields import Fields

Self = TypeVar("Self", bound="ItemKinds")


class ItemKinds(ABC):
    @abstractmethod
    def add(self: Self, kind: str, /, **fields: Any) -> Self: ...
'''

SCALARS = {
    Field.TYPE_BOOL: "bool",
    Field.TYPE_BYTES: "bytes | ArrayLike",
    Field.TYPE_DOUBLE: "float",
    Field.TYPE_FLOAT: "float",
    Field.TYPE_STRING: "str",
}


class Schema:
    """Messages, enums and comments by their full names."""

    def __init__(self, files: schema.FileDescriptorSet) -> None:
        self.messages: dict[str, schema.DescriptorProto] = {}
        self.enums: dict[str, list[str]] = {}
        self.comments: dict[str, str] = {}
        for file in files.file:
            comments = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}
            self._index(f".{file.package}", file.message_type, file.enum_type)
            for number, message in enumerate(file.message_type):
                name, path = f".{file.package}.{message.name}", (file.MESSAGE_TYPE_FIELD_NUMBER, number)
                self.comments[name] = comments.get(path, "")
                for index, field in enumerate(message.field):
                    comment = comments.get((*path, message.FIELD_FIELD_NUMBER, index), "")
                    self.comments[f"{name}.{field.name}"] = comment

    def _index(
        self,
        scope: str,
        messages: Iterable[schema.DescriptorProto],
        enums: Iterable[schema.EnumDescriptorProto],
    ) -> None:
        self.enums.update({f"{scope}.{enum.name}": [value.name for value in enum.value] for enum in enums})
        for message in messages:
            self.messages[f"{scope}.{message.name}"] = message
            self._index(f"{scope}.{message.name}", message.nested_type, message.enum_type)

    def annotation(self, field: Field) -> str:
        if field.type == Field.TYPE_MESSAGE:
            return "Fields"
        is_enum = field.type == Field.TYPE_ENUM
        one = f"Literal{self.enums[field.type_name]}" if is_enum else SCALARS.get(field.type, "int")
        if field.label != Field.LABEL_REPEATED:
            return one
        return f"{one} | Iterable[{one}]" if is_enum or field.type == Field.TYPE_STRING else "ArrayLike"

    def docstring(self, message: str) -> str:
        lines = [self.comments[message] or message.rpartition(".")[2], ""]
        for field in self.messages[message].field:
            if comment := self.comments[f"{message}.{field.name}"]:
                lines.append(f"{field.name}: {comment}")
        text = "\n".join(textwrap.fill(" ".join(line.split()), 100) for line in lines)
        return text.replace("\\", "\\\\").replace('"""', "'''")

    def method(self, kind: Field, shared: list[Field]) -> str:
        fields = {field.name: field for field in self.messages[kind.type_name].field}
        fields |= {field.name: field for field in shared if field.name not in fields}
        names = {name + "_" * keyword.iskeyword(name): field for name, field in fields.items()}
        lines = [f"def {kind.name}(", "    self: Self,", "    *,"]
        lines += [f"    {name}: {self.annotation(field)} | None = None," for name, field in names.items()]
        lines += [") -> Self:", textwrap.indent(f'"""{self.docstring(kind.type_name)}\n"""', "    ")]
        lines += ["    return self.add(", f'        "{kind.name}",']
        lines += [f"        {name}={name}," for name in names]
        return textwrap.indent("\n".join([*lines, "    )\n"]), "    ")

    def item_kinds(self) -> str:
        item = self.messages[".karat.v1.Item"]
        oneof = [declared.name for declared in item.oneof_decl].index("kind")
        kinds = [
            field for field in item.field if field.HasField("oneof_index") and field.oneof_index == oneof
        ]
        shared = [field for field in item.field if field not in kinds]
        return "\n".join([HEADING, *(self.method(kind, shared) for kind in kinds)])


def generate() -> None:
    here = Path(__file__).resolve().parent
    checkout, package = here.parent.parent, here / "src/karat"
    root, out = checkout / "proto", package.parent
    shutil.rmtree(package / "v1", ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        descriptors = Path(scratch, "schema.pb")
        outputs = [f"--python_out={out}", f"--pyi_out={out}", f"--descriptor_set_out={descriptors}"]
        protos = sorted(root.glob("karat/v1/*.proto"))
        subprocess.run(["protoc", f"-I{root}", "--include_source_info", *outputs, *protos], check=True)
        kinds = Schema(schema.FileDescriptorSet.FromString(descriptors.read_bytes())).item_kinds()
    (package / "_kinds.py").write_text(kinds, "utf-8")

    [version] = re.findall(r"project\(karat VERSION (\S+)", (checkout / "CMakeLists.txt").read_text("utf-8"))
    (package / "v1/__init__.py").write_text(f'"""The API\'s messages."""\n\nVERSION = "{version}"\n', "utf-8")


if __name__ == "__main__":
    generate()
