"""The comments of the .proto files, which generated stubs leave out."""

import re
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath

from google.protobuf.descriptor import FileDescriptor

_BLOCK = re.compile(r"(?P<kind>message|service|oneof) (?P<name>\w+) \{")
_MEMBER = re.compile(r"rpc (\w+)|.*?(\w+) = \d+")


@cache
def comments(file: FileDescriptor) -> dict[str, str]:
    """The comment above each message, field and method, by its full name."""
    source = files(file.package).joinpath(PurePosixPath(file.name).name).read_text("utf-8")
    found: dict[str, str] = {}
    scopes, above = [file.package], []
    for line in map(str.strip, source.splitlines()):
        if line.startswith("//"):
            above.append(line.removeprefix("//").strip())
            continue
        if block := _BLOCK.match(line):
            name = f"{scopes[-1]}.{block['name']}"
            found[name] = " ".join(above)
            # The fields of a oneof are named after its message.
            scopes.append(scopes[-1] if block["kind"] == "oneof" else name)
        elif member := _MEMBER.match(line):
            found[f"{scopes[-1]}.{member[1] or member[2]}"] = " ".join(above)
        if line.endswith("}") and not line.startswith("rpc"):
            scopes.pop()
        above = []
    return {name: text for name, text in found.items() if text}
