"""compile_all.py LISTER PATH...: has Intel's GPU compiler build every SPIR-V module of some programs.

LISTER is the program made of modules.cpp, and each PATH is a program or a folder of them. The variable OCLOC names the
compiler, which is otherwise looked for on PATH. The status is 77 if there is none.

ocloc takes about as long to start on a module as to compile a usual kernel, so modules are linked into batches. If it
refuses a batch, it is given those modules one by one.
"""

import collections
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BATCH_BYTES = 300_000
ENTRY_POINT = b"falx_kernel"
SPIRV_1_3 = (0x00010300).to_bytes(4, "little")


@dataclass(frozen=True)
class Build:
    card: str
    options: str


@dataclass(frozen=True)
class Module:
    file: Path
    kernel: str


def link(modules: list[Module], folder: Path) -> Path:
    """Returns one module with all the kernels. The linker needs them to differ in name, and to agree in version."""
    if len(modules) == 1:
        return modules[0].file
    parts = [folder / f"{number}.spv" for number in range(len(modules))]
    for number, (module, part) in enumerate(zip(modules, parts)):
        code = module.file.read_bytes().replace(ENTRY_POINT, b"k%0*d" % (len(ENTRY_POINT) - 1, number))
        part.write_bytes(code[:4] + SPIRV_1_3 + code[8:])
    subprocess.run(["spirv-link", "-o", folder / "all.spv", *parts], check=True)
    return folder / "all.spv"


def refusals(ocloc: str, build: Build, modules: list[Module]) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [ocloc, "compile", "-spirv_input", "-file", str(link(modules, folder)), "-device", build.card]
        ran = subprocess.run(
            [*command, "-options", build.options], cwd=folder, capture_output=True, text=True, check=False
        )
        if ran.returncode == 0 and any(folder.glob("*.bin")):
            return []
    if len(modules) == 1:
        return [f"{build.card} refuses {modules[0].kernel} (status {ran.returncode})\n{ran.stdout}{ran.stderr}"]
    return [fault for module in modules for fault in refusals(ocloc, build, [module])]


def batches(modules: list[Module]) -> list[list[Module]]:
    found: list[list[Module]] = []
    room = 0
    for module in modules:
        if room <= 0:
            found.append([])
            room = BATCH_BYTES
        found[-1].append(module)
        room -= module.file.stat().st_size
    return found


def list_modules(lister: str, paths: list[Path], folder: str) -> dict[Build, list[Module]]:
    """Returns each card's distinct modules, and prints how many there are and how many kernels are left out."""
    programs = [program for path in paths for program in (sorted(path.iterdir()) if path.is_dir() else [path])]
    listing = subprocess.run([lister, folder, *programs], stdout=subprocess.PIPE, text=True, check=True).stdout
    distinct: dict[Build, dict[str, Module]] = collections.defaultdict(dict)
    left_out: collections.Counter[str] = collections.Counter()
    for line in listing.splitlines():
        card, options, file, lack, kernel = line.split("\t")
        if lack:
            left_out[f"{card} lacks {lack}"] += 1
        else:
            distinct[Build(card, options)].setdefault(file, Module(Path(file), kernel))
    for build, modules in distinct.items():
        print(f"{build.card}: {len(modules)} distinct modules, with {build.options}")
    for reason, count in sorted(left_out.items()):
        print(f"{reason}: {count} kernels are left out")
    return {build: list(modules.values()) for build, modules in distinct.items()}


def main() -> int:
    ocloc = shutil.which(os.environ.get("OCLOC", "ocloc"))
    if ocloc is None:
        print("skipped: there is no ocloc, which ./dev test unpacks from Debian's intel-opencl-icd")
        return 77
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(int(os.environ.get("OCLOC_JOBS", "2"))) as pool:
        builds = list_modules(sys.argv[1], [Path(word) for word in sys.argv[2:]], folder)
        jobs = [pool.submit(refusals, ocloc, build, batch) for build in builds for batch in batches(builds[build])]
        faults = [fault for job in jobs for fault in job.result()]
    print(*faults, f"{len(faults)} modules were refused", sep="\n")
    return 1 if faults or not builds else 0


if __name__ == "__main__":
    sys.exit(main())
