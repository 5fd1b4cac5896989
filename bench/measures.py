"""The measurements. Each builds what it needs, runs Falx and its peer one after the other, and gives rows."""

import os
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from report import Row
from toolchains import BENCH, TARGETS, Toolchain, harness_objects, plain

KERNEL_FILES = ("memory", "arithmetic", "cooperative")
PROGRAMS = BENCH / "programs"

Results = dict[str, tuple[float | None, str]]
"""Maps each case's name to its value and unit. The value is None if the result was wrong."""


@dataclass
class Comparison:
    device: str
    falx: Toolchain
    peer: Toolchain | None
    work: Path
    names: set[str]
    """The cases and groups of cases to run. If it is empty, all are run."""
    rounds: int
    """How many times each side runs. With 0, the programs are only built."""
    hardware: str = ""

    def wants(self, *names: str) -> bool:
        return not self.names or not self.names.isdisjoint(names)

    def row(self, group: str, name: str, unit: str, values: list[float | None], peer: Toolchain | None = None) -> Row:
        """`values` has Falx's, and then the peer's if there is one."""
        peer = peer or self.peer
        if peer is None or len(values) == 1:
            return Row(self.device, group, name, unit, values[0])
        return Row(self.device, group, name, unit, values[0], peer.name, values[1])


def case_programs() -> list[Path]:
    patterns = ["sycl/*.cpp", "algorithms/algorithms.cpp", "falx/*.cpp"]
    return [source for pattern in patterns for source in sorted(BENCH.glob(pattern))]


def cases_in(source: Path) -> list[str]:
    """Finds the cases in a source. Each is a call that takes the session:
    `bench::NAME(s, ...);`, `NAME(s);` or `helper(s, "NAME", ...);`."""
    pattern = r'^ +(?:bench::(\w+)\(\s*s[,)]|(\w+)\(s\);|\w+\(\s*s,\s*"(\w+)")'
    return ["".join(groups) for groups in re.findall(pattern, source.read_text(), re.MULTILINE)]


def run_cases(comparison: Comparison, toolchain: Toolchain, program: Path, cases: list[str]) -> Results:
    """A case that a program never reports, because it crashed, counts as wrong."""
    results: Results = dict.fromkeys(cases, (None, "s"))
    for line in toolchain.run(program, *cases).stdout.splitlines():
        match line.split("\t"):
            case ["device", name] if toolchain is comparison.falx:
                comparison.hardware = name
            case [name, value, unit]:
                results[name] = (float(value), unit)
    return results


def best(values: list[float | None]) -> float | None:
    return None if None in values else min(value for value in values if value is not None)


def twin_of(comparison: Comparison, source: Path) -> tuple[Toolchain, Path, list[str]] | None:
    """Returns the toolchain, source and flags of the program that one of Falx's programs is compared with."""
    match source.parent.name, comparison.device:
        case "sycl", _ if source.stem == "hierarchical":
            return replace(comparison.falx, name="nd_range"), source.with_name("cooperative.cpp"), []
        case "algorithms", "host":
            standard = replace(plain(comparison.work), name="oneTBB")
            return standard, source.with_name("standard.cpp"), ["-O3", "-march=native", "-ltbb"]
        case "algorithms", "cuda":
            file = source.with_name("cub.cu")
        case "sycl", "cuda":
            file = BENCH / "cuda" / f"{source.stem}.cu"
        # Off NVIDIA GPUs, a graph is compared with submitting its kernels, which is a case of the same program.
        # DPC++ has joint_matrix only on CPUs with AMX.
        case "sycl", _ if source.stem not in ("graphs", "matrices"):
            file = source
        case _:
            return None
    return (comparison.peer, file, []) if comparison.peer and file.exists() else None


def measure_cases(comparison: Comparison, source: Path) -> Iterator[Row]:
    group = "kernels" if source.stem in KERNEL_FILES else source.stem
    cases = [name for name in cases_in(source) if comparison.wants(name, source.stem, group)]
    if not cases:
        return
    harness = harness_objects(comparison.work)
    standard = ["-std=c++20"] if source.parent.name == "falx" else []
    programs = [(comparison.falx, comparison.falx.build(source, *harness, *standard))]
    if twin := twin_of(comparison, source):
        peer, file, flags = twin
        programs.append((peer, peer.build(file, *harness, *flags)))
    rounds = [[run_cases(comparison, *program, cases) for program in programs] for _ in range(comparison.rounds)]
    for name in cases if rounds else []:
        values = [best([results[side][name][0] for results in rounds]) for side in range(len(programs))]
        yield comparison.row(group, name, rounds[0][0][name][1], values, programs[-1][0])


def cold_over_warm(toolchain: Toolchain, program: Path, case: str) -> float | None:
    """Times a whole process twice, first with an empty cache for NVIDIA's driver, and returns the ratio."""
    with tempfile.TemporaryDirectory() as cache:
        cached = replace(toolchain, environment=toolchain.environment | {"CUDA_CACHE_PATH": cache})
        times = []
        for _ in range(2):
            start = time.perf_counter()
            result = cached.run(program, case)
            times.append(time.perf_counter() - start)
            if result.returncode != 0 or "wrong" in result.stdout:
                return None
    return times[0] / times[1]


def measure_first_runs(comparison: Comparison) -> Iterator[Row]:
    if not comparison.wants("first_runs"):
        return
    program = comparison.falx.build(BENCH / "sycl/applications.cpp", *harness_objects(comparison.work))
    for name in ("solver", "hydrodynamics") if comparison.rounds else ():
        ratios = [cold_over_warm(comparison.falx, program, f"{name}_small") for _ in range(comparison.rounds)]
        yield comparison.row("first_runs", f"first_{name}", "x", [best(ratios)])


def whole_toolchains(comparison: Comparison) -> list[Toolchain]:
    """Falx with all its default targets and its own choice of device, as on a machine with no OpenCL driver."""
    falx = comparison.falx
    default = replace(falx, folder=comparison.work / "falx", command=falx.command[:2])
    default.environment = {"OCL_ICD_VENDORS": str(PROGRAMS), "CUDA_VISIBLE_DEVICES": ""}
    return [default, comparison.peer] if comparison.peer else [default]


def build_time(toolchain: Toolchain, source: str, repeats: int, *flags: str) -> float | None:
    output, times = toolchain.folder / "timed", []
    for _ in range(repeats):
        start = time.perf_counter()
        toolchain.compile(output, [PROGRAMS / source, *flags])
        times.append(time.perf_counter() - start)
    return min(times) if toolchain.run(output).returncode == 0 else None


def measure_builds(comparison: Comparison) -> Iterator[Row]:
    toolchains, rounds = whole_toolchains(comparison), comparison.rounds
    for name, source, repeats in [
        ("build_small", "small.cpp", rounds + 1),
        ("build_50_kernels", "many_kernels.cpp", rounds),
    ]:
        if comparison.wants(name, "building"):
            yield comparison.row("building", name, "s", [build_time(each, source, repeats) for each in toolchains])
    if comparison.wants("tenfold_kernels", "building"):
        few, many = (build_time(toolchains[0], "many_kernels.cpp", rounds, f"-DKERNELS={n}") for n in (50, 500))
        yield comparison.row("building", "tenfold_kernels", "x", [many / few if few and many else None])


def measure_start_up(comparison: Comparison) -> Iterator[Row]:
    if not comparison.wants("start_up"):
        return
    stopwatch = plain(comparison.work).build(PROGRAMS / "stopwatch.cpp")
    programs = [(toolchain, toolchain.build(PROGRAMS / "small.cpp")) for toolchain in whole_toolchains(comparison)]

    def median(runs: list[list[str]], column: int) -> float | None:
        return statistics.median(float(run[column]) for run in runs) if all(run[0] == "right" for run in runs) else None

    if comparison.rounds:
        runs = [[toolchain.run(stopwatch, program).stdout.split() for _ in range(7)] for toolchain, program in programs]
        yield comparison.row("start_up", "start_to_exit", "s", [median(each, 1) for each in runs])
        yield comparison.row("start_up", "peak_memory", "B", [median(each, 2) for each in runs])


def speed_up(toolchain: Toolchain, program: Path) -> float | None:
    one, every = toolchain.run("taskset", "-c", str(min(os.sched_getaffinity(0))), program), toolchain.run(program)
    return float(one.stdout) / float(every.stdout) if one.returncode == every.returncode == 0 else None


def measure_scaling(comparison: Comparison) -> Iterator[Row]:
    if not comparison.wants("scaling"):
        return
    source, openmp = PROGRAMS / "scaling.cpp", plain(comparison.work)
    own, peer = comparison.falx.build(source), openmp.build(source, "-fopenmp", "-O3", "-march=native")
    if comparison.rounds:
        name = f"speed_up_on_{len(os.sched_getaffinity(0))}_cores"
        yield Row("host", "scaling", name, "speed-up", speed_up(comparison.falx, own), "OpenMP", speed_up(openmp, peer))


def measure_launch_threads(comparison: Comparison) -> Iterator[Row]:
    """Builds the tests' stand-in CUDA driver, with optimisation, and launches on it from one thread and from eight."""
    if not comparison.wants("launch_threads"):
        return
    root, falx = BENCH.parent, comparison.falx
    includes = [f"-I{root / folder}" for folder in ("src", "include", "tests")]
    stand_in = comparison.work / "stand-in" / "libcuda.so.1"
    sources = sorted((root / "tests/cuda/stand_in").glob("*.cpp"))
    falx.compile(stand_in, ["-std=c++20", "-shared", "-fPIC", f"-Wl,-soname,{stand_in.name}", *includes, *sources])
    environment = {"FALX_DEVICE": "cuda", "LD_LIBRARY_PATH": str(stand_in.parent)}
    on_stand_in = replace(
        falx, command=[*falx.command[:2], f"-fsycl-targets={TARGETS['cuda']}"], environment=environment
    )
    program = on_stand_in.build(PROGRAMS / "launch_threads.cpp", "-std=c++20", *includes, stand_in)
    if not comparison.rounds:
        return
    result = on_stand_in.run(program)
    for name, value, *_ in map(str.split, result.stdout.splitlines()):
        yield Row("host", "launch_threads", name, "speed-up", None if value == "wrong" else float(value))
    if result.returncode != 0:
        yield Row("host", "launch_threads", "launch_threads", "speed-up", None)


def known_names() -> list[str]:
    names = ["kernels"]
    for source in case_programs():
        names += [source.stem, *cases_in(source)]
    names += ["first_runs", "scaling", "launch_threads", "start_up"]
    return [*names, "building", "build_small", "build_50_kernels", "tenfold_kernels"]


def measure(comparison: Comparison) -> Iterator[Row]:
    for source in case_programs():
        yield from measure_cases(comparison, source)
    if comparison.device == "cuda":
        yield from measure_first_runs(comparison)
    if comparison.device != "host":
        return
    yield from measure_scaling(comparison)
    if comparison.falx.command:
        yield from measure_launch_threads(comparison)
        yield from measure_start_up(comparison)
        if comparison.rounds:
            yield from measure_builds(comparison)
