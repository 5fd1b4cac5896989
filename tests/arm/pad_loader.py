"""pad_loader.py LOADER COPY: copies a dynamic loader, and extends its last segment to the end of a 64 KiB page.

glibc's loader uses the rest of that page as its heap. The kernel maps the whole page, but qemu 7.2 does not.
"""

import struct
import sys
from pathlib import Path

PAGE_BYTES = 65536
PT_LOAD = 1

loader, copy = map(Path, sys.argv[1:])
image = bytearray(loader.read_bytes())
table, entry_bytes, count = struct.unpack_from("<32xQ14xHH", image)
headers = range(table, table + count * entry_bytes, entry_bytes)
last = [header for header in headers if struct.unpack_from("<I", image, header) == (PT_LOAD,)][-1]
address, size = struct.unpack_from("<16xQ16xQ", image, last)
struct.pack_into("<Q", image, last + 40, size + -(address + size) % PAGE_BYTES)
copy.write_bytes(image)
copy.chmod(0o755)
