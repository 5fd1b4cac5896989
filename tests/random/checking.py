"""Tests -fsanitize=sycl on random programs: valid ones must give no report, and broken ones must give one."""

import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from building import FLAG_SETS, PROGRAM_KERNELS, Builder, flags_for, kernel_for, program_number
from generator.kernel import Kernel
from generator.pieces import plain

HERE = Path(__file__).resolve().parent
BARRIER = re.compile(r"sycl::group_barrier\([^;]*\);")
# A mutant's seed is its kernel's plus a multiple of this, which leaves its flags the same.
MUTANT_STRIDE = 10_000 * PROGRAM_KERNELS * len(FLAG_SETS)
# The reference keeps the barrier in schedule 0. In the others it drops it too, and runs its work-items in other orders.
SCHEDULES = range(4)


def mutants_of(kernel: Kernel) -> Iterator[Kernel]:
    """The kernel without each of its barriers in turn."""
    body = plain(kernel.body)
    for number, found in enumerate(BARRIER.finditer(body), 1):
        without = f"{body[: found.start()]}{{ if (keeps_barrier()) {found[0]} }}{body[found.end() :]}"
        yield replace(kernel, seed=kernel.seed + number * MUTANT_STRIDE, body=without)


def run(program: Path, schedule: int) -> tuple[dict[int, str], dict[int, str]]:
    """Returns why each kernel failed, and a report of the checker's for each kernel that had one."""
    environment = os.environ | {"FALX_FUZZ_SCHEDULE": str(schedule)}
    done = subprocess.run([program], capture_output=True, text=True, errors="replace", env=environment, check=False)
    lines = [line.split("\t") for line in done.stdout.splitlines() if line.count("\t") == 3]
    reports = {}
    for text in re.findall(r"WARNING: SYCL checker.*?SUMMARY[^\n]*", done.stderr, re.DOTALL):
        if not (kernel := re.search(r"seed_(\d+)", text)):
            raise RuntimeError(f"{program.name} has a report outside its kernels: {text}")
        reports[int(kernel[1])] = text
    if not lines:
        raise RuntimeError(f"{program.name} ran no kernel: {done.stderr}")
    return {int(line[2]): line[3] for line in lines if line[0] != "right"}, reports


def check_batch(builder: Builder, kernels: Sequence[Kernel]) -> Counter[str]:
    programs, unbuilt = builder.build(kernels, builder.folder)
    are_mutants = kernels[0].seed >= MUTANT_STRIDE
    wrong: dict[int, str] = {}
    reports: dict[int, str] = {}
    for program in programs:
        for schedule in SCHEDULES if are_mutants else (0,):
            failures, found = run(program, schedule)
            wrong |= failures
            reports |= found
        program.unlink()
    faults = {each.seed: each.reason for each in unbuilt}
    if are_mutants:
        faults |= {seed: f"no report, but {reason}" for seed, reason in wrong.items() if seed not in reports}
    else:
        faults |= wrong | reports
    for seed, reason in faults.items():
        barrier = f" without barrier {seed // MUTANT_STRIDE}" * are_mutants
        print(f"FAILED: seed {seed % MUTANT_STRIDE}{barrier}: {reason}", flush=True)

    def verdict(seed: int) -> str:
        if seed in faults or not are_mutants:
            return "FAILED" if seed in faults else "valid kernels: right, with no report"
        result = "changed" if seed in wrong else "stayed the same"
        return f"kernels without a barrier: the result {result}, {'and reported' if seed in reports else 'no report'}"

    return Counter(verdict(each.seed) for each in kernels)


def batches_for(seeds: Sequence[int]) -> list[list[Kernel]]:
    batches = [[kernel_for(seed) for seed in group] for _, group in groupby(seeds, program_number)]
    by_flags: dict[tuple[str, ...], list[Kernel]] = {}
    for kernel in (each for batch in batches for each in batch):
        by_flags.setdefault(tuple(flags_for(kernel.seed)), []).extend(mutants_of(kernel))
    for mutants in by_flags.values():
        batches += [mutants[first : first + PROGRAM_KERNELS] for first in range(0, len(mutants), PROGRAM_KERNELS)]
    return batches


def check_dependencies(compiler: Path, seeds: Sequence[int], folder: Path) -> Counter[str]:
    """Runs the random graphs of commands of dependencies.cpp, each whole and with one dependency taken out."""
    program = folder / "dependencies"
    source = HERE.parent / "checker/inputs/dependencies.cpp"
    subprocess.run([compiler, "-std=c++20", "-O1", "-fsanitize=sycl", source, "-o", program], check=True)
    given = "\n".join(map(str, seeds))
    lines = subprocess.run([program], input=given, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    print("".join(f"{line}\n" for line in lines if line.startswith("FAILED")), end="")
    return Counter(line.partition(":")[0] if line.startswith("FAILED") else line for line in lines)
