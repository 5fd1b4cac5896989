"""Makes the bitcode in a file claim that LLVM 99 wrote it. Usage: from_the_future.py FILE"""

import re
import string
import sys
from pathlib import Path

CHAR6 = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"


def bits_of(text: str) -> str:
    """The text in the bitstream's six-bit characters, with the last bit first."""
    return "".join(f"{CHAR6.index(letter):06b}" for letter in reversed(text))


def relabel(start: re.Match[bytes]) -> bytes:
    """The writer's name is the first record of a module, and does not start on a byte's boundary."""
    bits = f"{int.from_bytes(start[0], 'little'):0{8 * len(start[0])}b}"
    bits = re.sub(f"[01]{{12}}{bits_of('LLVM')}", bits_of("LLVM99"), bits, count=1)
    return int(bits, 2).to_bytes(len(start[0]), "little")


path = Path(sys.argv[1])
path.write_bytes(re.sub(rb"BC\xc0\xde.{28}", relabel, path.read_bytes(), flags=re.DOTALL))
