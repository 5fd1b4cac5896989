#!/usr/bin/env python3
"""Measures the processor time and the memory of bench/'s kernels under -fsanitize=sycl, as ratios to scalar code."""

import argparse
import os
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path

import toolchains
from measures import KERNEL_FILES, cases_in
from toolchains import BENCH


def cost_of(program: Path, case: str) -> tuple[float, int]:
    """The seconds of one launch, and the process's peak memory. It runs on one core, where no thread spins."""
    environment = os.environ | {"FALX_BENCH_CPU_TIME": "1", "FALX_DEVICE": "host"}
    command = ["taskset", "-c", str(min(os.sched_getaffinity(0))), str(program), case]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        assert process.stdout is not None
        fields = process.stdout.read().splitlines()[-1].split("\t")
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 or len(fields) != 3:
        raise SystemExit(f"{case} gave a wrong result or a report")
    return float(fields[1]), usage.ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CASE", help="by default all")
    parser.add_argument("--falx", type=Path, metavar="PREFIX", default=BENCH.parent / "build", help="a build folder")
    options = parser.parse_args()
    work = options.falx / "bench"
    usual = toolchains.falx(work, options.falx, "host", None)
    sides = [
        replace(usual, folder=work / f"falx-{name}", command=[*usual.command, flag])
        for name, flag in (("scalar", "-fno-falx-vectorize"), ("checked", "-fsanitize=sycl"))
    ]
    ratios = []
    print(f"{'case':20} {'time':>6} {'memory':>6}")
    for source in (BENCH / "sycl" / f"{group}.cpp" for group in KERNEL_FILES):
        for case in (each for each in cases_in(source) if not options.names or each in options.names):
            scalar, checked = (cost_of(side.build(source, *toolchains.harness_objects(work)), case) for side in sides)
            ratios.append((checked[0] / scalar[0], checked[1] / scalar[1]))
            print(f"{case:20} {ratios[-1][0]:6.1f} {ratios[-1][1]:6.1f}", flush=True)
    if not ratios:
        parser.error("no case has such a name")
    print(f"{'median':20}", *(f"{statistics.median(column):6.1f}" for column in zip(*ratios)))
    print(f"{'highest':20}", *(f"{max(column):6.1f}" for column in zip(*ratios)))


if __name__ == "__main__":
    main()
