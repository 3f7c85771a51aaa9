"""Writes TypeScript declarations of the contract's JSON, against which the web app is checked."""

import sys
from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor, FieldDescriptor, FileDescriptor

from loveletter_server.v1 import coach_pb2, solver_pb2

_SCALARS = {
    FieldDescriptor.TYPE_BOOL: "boolean",
    FieldDescriptor.TYPE_BYTES: "string",
    FieldDescriptor.TYPE_DOUBLE: "number",
    FieldDescriptor.TYPE_INT32: "number",
    FieldDescriptor.TYPE_STRING: "string",
    FieldDescriptor.TYPE_UINT32: "number",
    FieldDescriptor.TYPE_UINT64: "string",
}


def declarations(files: list[FileDescriptor]) -> Iterator[str]:
    yield "// Generated from proto/ by `make proto`. Do not edit.\ndeclare namespace pb {"
    for file in files:
        for enum in file.enum_types_by_name.values():
            values = " | ".join(f'"{value.name}"' for value in enum.values)
            yield f"  type {enum.name} = {values};"
        for message in file.message_types_by_name.values():
            yield from _interfaces(message)
    yield "  /** Any field of a request may be left out. */"
    yield "  type Request<T> = T extends object ? { [K in keyof T]?: Request<T[K]> } : T;"
    yield "  interface Methods {"
    for service in (each for file in files for each in file.services_by_name.values()):
        for method in service.methods:
            if not method.server_streaming:
                types = f"[{method.input_type.name}, {method.output_type.name}]"
                yield f'    "{service.name}/{method.name}": {types};'
    yield "  }\n}"


def _interfaces(message: Descriptor) -> Iterator[str]:
    yield f"  interface {_name(message)} {{ {' '.join(map(_member, message.fields))} }}"
    for nested in message.nested_types:
        yield from _interfaces(nested)


def _member(field: FieldDescriptor) -> str:
    if field.message_type:
        kind = _name(field.message_type)
    else:
        kind = field.enum_type.name if field.enum_type else _SCALARS[field.type]
    return f"{field.json_name}{'?' * field.has_presence}: {kind}{'[]' * field.is_repeated};"


def _name(message: Descriptor) -> str:
    return message.full_name.removeprefix(f"{message.file.package}.").replace(".", "_")


if __name__ == "__main__":
    lines = declarations([solver_pb2.DESCRIPTOR, coach_pb2.DESCRIPTOR])
    sys.stdout.writelines(f"{line}\n" for line in lines)
