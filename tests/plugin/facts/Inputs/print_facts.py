"""Print the table of facts of an ELF file (see src/abi/facts.h), in the order of lines."""
import struct
import sys
from pathlib import Path
from typing import Iterator

FLAGS = ["read", "written", "read-first", "left-unwritten", "read-after", "aliased", "in-nested",
         "in-head", "compound"]
ACCUMULATIONS = ["", "sum", "product", "and", "or", "xor", "max", "min"]


def sections(elf: bytes) -> Iterator[bytes]:
    start, = struct.unpack_from("<Q", elf, 0x28)
    size, count, names = struct.unpack_from("<HHH", elf, 0x3a)
    headers = [struct.unpack_from("<I20xQQ", elf, start + i * size) for i in range(count)]
    for name, offset, length in headers:
        if elf.startswith(b".archer.facts\0", headers[names][1] + name):
            yield elf[offset:offset + length]


def describe(kind: int, body: bytes) -> tuple[int, str]:
    if kind == 0:
        site, line = struct.unpack_from("<16xII", body)
        return line, f"site of {['function', 'parallel', 'teams'][site]} {body[28:-1].decode()}"
    line, = struct.unpack_from("<8xI", body)
    bits, code = struct.unpack_from("<HB", body, 12)
    name = body[15:-1].decode()
    if kind == 2:
        return line, f"{'store' if code else 'load'} at {bits} {name}"
    flags = [flag for i, flag in enumerate(FLAGS) if bits >> i & 1]
    return line, " ".join([f"{name}:", *flags, ACCUMULATIONS[code]])


def main() -> None:
    rows = []
    for data in sections(Path(sys.argv[1]).read_bytes()):
        while data:
            size, version, kind = struct.unpack_from("<IBB", data)
            assert version == 1
            line, text = describe(kind, data[6:size])
            rows.append((line, kind, text.strip()))
            data = data[size:]
    for line, _, text in sorted(rows):
        print(f"{line} {text}")


if __name__ == "__main__":
    main()
