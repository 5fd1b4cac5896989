"""Builds generated kernels into programs, and runs those."""

import os
import platform
import re
import resource
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generator import program
from generator.kernel import Kernel, generate

LEVELS = ("baseline", "avx2", "avx512", "neon")
OWN_LEVELS = ("baseline", "neon") if platform.machine() == "aarch64" else ("baseline", "avx2", "avx512")
DEFAULT_TARGETS = (*OWN_LEVELS, "opencl", "cuda")
TARGETS = (*LEVELS, "opencl", "cuda", "hip")
PROGRAM_KERNELS = 25
COMPILER_SECONDS = 120  # The limit on the compiler's processor time.
# A kernel may require sizes that a target lacks. Falx warns of that too, and the harness skips the kernel there.
OMISSION = r"(left out of (?!the \w+ target: it requires)|built for the CPU alone).*"
# Each run of PROGRAM_KERNELS seeds is built with the next of these.
FLAG_SETS = (
    "-O2", "-O3", "-O1", "-O2 -ffp-contract=fast -fsycl-id-queries-fit-in-int", "-O2", "-O0", "-O2 -g", "-O3", "-O2",
    "-O2 -ffast-math", "-O2", "-O3 -fsycl-id-queries-fit-in-int", "-O1", "-O2 -fno-falx-vectorize", "-O2", "-O2",
)  # fmt: skip


def program_number(seed: int) -> int:
    return seed // PROGRAM_KERNELS


def flags_for(seed: int) -> list[str]:
    flags = FLAG_SETS[program_number(seed) % len(FLAG_SETS)].split()
    return flags if {"-ffp-contract=fast", "-ffast-math"} & set(flags) else [*flags, "-ffp-contract=off"]


def kernel_for(seed: int) -> Kernel:
    return generate(seed, exact_reals="-ffp-contract=off" in flags_for(seed))


@dataclass(frozen=True)
class Outcome:
    verdict: str  # "right", "skipped", "built" or "FAILED".
    device: str  # The device's name, or "compiler" for a failure to build.
    seed: int
    reason: str = ""

    def kind(self) -> str:
        """The reason without its variable details, so that two failures from the same fault compare equal."""
        return self.reason.split(":")[0] if self.device != "compiler" else re.sub(r"[%@]\S+|\d+", "", self.reason)[:70]


def complaint(output: str) -> str:
    """The line that best says why the compiler failed."""
    for pattern in (
        OMISSION,
        r"(LLVM ERROR|Assertion|fatal error|falx: ).*",
        r"undefined (reference|symbol).*",
        r"Running pass.*",
        r"error: .*",
    ):
        if found := re.search(pattern, output):
            return found[0]
    return output.strip().partition("\n")[0] or "the compiler crashed or hung"


class Builder:
    """Keeps its files in a folder that the caller removes."""

    def __init__(
        self,
        compiler: Path,
        targets: Sequence[str],
        extra_flags: Sequence[str],
        folder: Path,
        links: bool = True,
        emulator: Sequence[str] = (),
    ) -> None:
        self.compiler, self.targets, self.extra_flags, self.folder = compiler, targets, extra_flags, folder
        self.emulator = emulator
        header, harness = folder / "harness.hpp", folder / "harness.cpp"
        header.write_text(program.harness_text(program.HEADERS))
        harness.write_text(program.harness_text(program.SOURCES))
        common = [str(compiler), "-std=c++20", "-w", "-ffp-contract=off", *extra_flags]
        subprocess.run(
            [*common, "-fpch-instantiate-templates", "-xc++-header", header, "-o", f"{header}.pch"], check=True
        )
        # One precompiled header serves all sets of flags, as those matter only to code generation and the kernels' text.
        self.header = ["-include-pch", f"{header}.pch", "-Xclang", "-fno-validate-pch"]
        self.linking = ["-s", f"{harness}.o"] if links else ["-c", "-emit-llvm"]
        if links:
            subprocess.run([*common, *self.header, "-O1", "-c", harness, "-o", f"{harness}.o"], check=True)

    def flags(self, seed: int) -> list[str]:
        targets = ",".join(f"host:{each}" if each in LEVELS else each for each in self.targets)
        if not set(self.targets) & set(LEVELS):
            targets += ",host:baseline"
        return ["-std=c++20", *flags_for(seed), f"-fsycl-targets={targets}", *self.extra_flags]

    def compile(self, kernels: Sequence[Kernel], output: Path) -> str:
        """Returns what went wrong, if anything. The kernels must have the same flags."""
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            source = Path(scratch, "kernels.cpp")
            source.write_text(program.source(kernels, self.targets))
            command = [str(self.compiler), *self.flags(kernels[0].seed), *self.header]
            command += ["-fno-crash-diagnostics", str(source), *self.linking, "-o", str(output)]
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as process:
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (COMPILER_SECONDS, COMPILER_SECONDS))
                messages = process.communicate()[1]
        return complaint(messages) if process.returncode != 0 or re.search(OMISSION, messages) else ""

    def build(self, kernels: Sequence[Kernel], folder: Path) -> tuple[list[Path], list[Outcome]]:
        """Builds a batch. If that fails, bisects it to find the kernels to blame, and builds the others."""
        output = folder / f"kernels_{kernels[0].seed}_{kernels[-1].seed}"
        if not (reason := self.compile(kernels, output)):
            return [output], []
        output.unlink(missing_ok=True)
        if len(kernels) == 1:
            return [], [Outcome("FAILED", "compiler", kernels[0].seed, reason)]
        first, second = (
            self.build(half, folder) for half in (kernels[: len(kernels) // 2], kernels[len(kernels) // 2 :])
        )
        failures = first[1] + second[1] or [
            Outcome("FAILED", "compiler", kernels[0].seed, f"only among others: {reason}")
        ]
        return first[0] + second[0], failures

    def run(self, executable: Path, targets: Sequence[str]) -> list[Outcome]:
        environment = {"POCL_CACHE_DIR": str(self.folder / "pocl"), **os.environ}
        command = [*self.emulator, str(executable), *targets]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment, check=False)
        lines = [line.split("\t") for line in done.stdout.splitlines()]
        outcomes = [Outcome(line[0], line[1], int(line[2]), line[3]) for line in lines if len(line) == 4]
        if done.returncode != 0 and all(each.verdict != "FAILED" for each in outcomes):
            raise RuntimeError(f"{executable.name} failed outside its kernels: {done.stderr}")
        return outcomes
