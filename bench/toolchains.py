"""The compilers that are compared: how each builds a program, and what its programs need in order to run."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent
HARNESS = BENCH / "harness"
PACKED_TWINS = "packed-nvcc"
TARGETS = {"host": "native_cpu", "opencl": "spir64", "cuda": "nvptx64-nvidia-cuda"}


@dataclass
class Toolchain:
    name: str
    folder: Path
    """Where its programs are kept."""
    command: list[str]
    """The compiler and its flags. It is empty if the programs were built on another machine."""
    environment: dict[str, str] = field(default_factory=dict)
    version: str = ""
    """Changes whenever its programs must be rebuilt."""

    def compile(self, output: Path, arguments: Sequence[str | Path]) -> None:
        output.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*self.command, *arguments, "-o", output], env=os.environ | self.environment, check=True)

    def build(self, source: Path, *arguments: str | Path) -> Path:
        """Compiles the source unless it, its headers, the arguments and the compiler are as they were."""
        output = self.folder / (source.stem + (".o" if "-c" in arguments else ""))
        if not self.command:
            return output
        headers = sorted(HARNESS.glob("*.hpp")) + sorted(HARNESS.glob("*.cuh"))
        if source.parent != HARNESS:
            headers += sorted(source.parent.glob("*.hpp"))
        digest = hashlib.sha256(repr((self.command, self.version)).encode())
        for part in [source, *headers, *arguments]:
            digest.update(part.read_bytes() if isinstance(part, Path) else part.encode())
        stamp = output.with_name(output.name + ".key")
        if not (output.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest()):
            print(f"building {source.name} with {self.name}", file=sys.stderr)
            self.compile(output, [source, *arguments])
            stamp.write_text(digest.hexdigest())
        return output

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, env=os.environ | self.environment, stdout=subprocess.PIPE, text=True, check=False
        )


def plain(work: Path) -> Toolchain:
    """The system's compiler. It builds the harness for every toolchain, and the CPU peers that do not use SYCL."""
    return Toolchain("g++", work / "plain", ["g++", "-std=c++17", "-O2", "-fPIC"])


@cache
def harness_objects(work: Path) -> list[Path]:
    return [plain(work).build(source, "-c") for source in sorted(HARNESS.glob("*.cpp"))]


def intel_opencl(prefix: Path) -> dict[str, str]:
    return {"OCL_ICD_VENDORS": str(prefix / "etc/OpenCL/vendors"), "LD_LIBRARY_PATH": str(prefix / "lib")}


def dpcpp(work: Path, prefix: Path) -> Toolchain:
    command = [str(prefix / "bin/icpx"), "-fsycl", "-O2", "-fp-model=precise"]
    environment = intel_opencl(prefix) | {"ONEAPI_DEVICE_SELECTOR": "opencl:cpu"}
    return Toolchain("DPC++", work / "dpcpp", command, environment, str((prefix / "bin/icpx").stat().st_mtime))


def nvcc(work: Path, architecture: str) -> Toolchain | None:
    if (work / PACKED_TWINS).is_dir():
        return Toolchain("CUDA", work / PACKED_TWINS, [])
    command = ["nvcc", "-std=c++17", "-O3", "--extended-lambda", f"-arch={architecture}"]
    return Toolchain("CUDA", work / "nvcc", command) if shutil.which("nvcc") else None


def falx(work: Path, prefix: Path, device: str, dpcpp_prefix: Path | None) -> Toolchain:
    """The Falx at `prefix`. If that has no compiler, it was made by --pack, and `work` already has its programs."""
    environment = {"FALX_DEVICE": device}
    if device == "opencl" and dpcpp_prefix:
        environment |= intel_opencl(dpcpp_prefix)
    folder, compiler = work / f"falx-{device}", prefix / "bin/falx++"
    if not compiler.exists():
        libraries = os.pathsep.join(filter(None, [str(prefix / "lib"), os.environ.get("LD_LIBRARY_PATH")]))
        return Toolchain("Falx", folder, [], environment | {"LD_LIBRARY_PATH": libraries})
    parts = [compiler, *(prefix / "lib/falx").iterdir(), *(prefix / "lib/falx/include").resolve().rglob("*")]
    version = max(part.stat().st_mtime for part in parts if part.is_file())
    return Toolchain(
        "Falx", folder, [str(compiler), "-O2", f"-fsycl-targets={TARGETS[device]}"], environment, str(version)
    )
