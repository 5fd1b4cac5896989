"""Builds random kernels, and checks each device's results against a plain loop on the host. See docs/fuzzing.md."""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import checking
import line_coverage
from building import DEFAULT_TARGETS, OWN_LEVELS, TARGETS, Builder, Outcome, kernel_for, program_number
from reducing import shrink, stand_alone_source

HERE = Path(__file__).resolve().parent


def words_of(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def seed_list(text: str) -> list[int]:
    seeds: set[int] = set()
    for word in words_of(text):
        first, _, last = word.partition("-")
        if not (first.isdecimal() and (last or first).isdecimal() and int(first) <= int(last or first)):
            raise argparse.ArgumentTypeError(f"'{word}' is neither a seed nor a range such as 0-999")
        seeds.update(range(int(first), int(last or first) + 1))
    if not seeds:
        raise argparse.ArgumentTypeError("no seed is given")
    return sorted(seeds)


def target_list(text: str) -> list[str]:
    groups = {"host": OWN_LEVELS, "all": DEFAULT_TARGETS}
    names = {name for word in words_of(text) for name in groups.get(word, (word,))}
    if not names or not names <= set(TARGETS):
        raise argparse.ArgumentTypeError(f"'{text}' is not a list of: all, host, {', '.join(TARGETS)}")
    return [each for each in TARGETS if each in names]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--seeds", type=seed_list, default="0-399", help="one for each kernel, as in 7,100-199 (default: 0-399)")
    add("--targets", type=target_list, default="all", help=f"any of all, host, {', '.join(TARGETS)} (default: all)")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="programs to build and run at once")
    add("--flags", type=shlex.split, default="-ffalx-verify", help="more for falx++ (default: --flags=-ffalx-verify)")
    add("--compiler", type=Path, default=HERE.parent.parent / "build/bin/falx++", help="the falx++ to test")
    add("--emulator", type=shlex.split, default=[], help="a command that runs the programs, if --flags has a --target")
    add("--keep", type=Path, metavar="FOLDER", help="keep the programs there, with libfalx and a script that runs them")
    add("--no-run", action="store_true", help="only build")
    add("--stop", action="store_true", help="stop at the first program that fails")
    add("--reduce", type=Path, metavar="FOLDER", help="write a small stand-alone source there for each failing seed")
    add("--coverage", action="store_true", help="only compile, and report the lines of src/lowering that this runs")
    add("--checker", action="store_true", help="test -fsanitize=sycl, also with barriers and dependencies taken out")
    options = parser.parse_args()
    if options.checker and (options.keep or options.reduce or options.coverage or options.no_run or options.emulator):
        parser.error("--checker cannot be combined with --keep, --reduce, --coverage, --no-run or --emulator")
    if options.coverage and options.keep:
        parser.error("--coverage links no programs, so there are none to --keep")
    options.no_run |= options.coverage
    return options


def check(builder: Builder, seeds: list[int], options: argparse.Namespace) -> list[Outcome]:
    programs, outcomes = builder.build([kernel_for(seed) for seed in seeds], builder.folder)
    outcomes += [Outcome("built", "compiler", seed) for seed in set(seeds) - {each.seed for each in outcomes}]
    for executable in programs:
        outcomes += [] if options.no_run else builder.run(executable, options.targets)
        if options.keep:
            shutil.copy(executable, options.keep / "programs")
        executable.unlink()
    for each in outcomes:
        if each.verdict == "FAILED":
            print(f"FAILED: seed {each.seed} on {each.device}: {each.reason}", flush=True)
    return outcomes


def reduce(builder: Builder, failure: Outcome, folder: Path) -> None:
    kernel, failure = shrink(builder, kernel_for(failure.seed), failure)
    file = folder / f"seed_{failure.seed}.cpp"
    file.write_text(stand_alone_source(builder, kernel, failure))
    print(f"Reduced seed {failure.seed} to {file}", flush=True)


def prepare_pack(folder: Path, compiler: Path) -> None:
    for part in ("programs", "lib"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    shutil.copy(compiler.parent.parent / "lib/libfalx.so.1", folder / "lib")
    shutil.copy(HERE / "run_kept.sh", folder / "run")


def summarise(outcomes: list[Outcome]) -> None:
    counts = Counter((each.device, each.verdict, each.reason * (each.verdict == "skipped")) for each in outcomes)
    for (device, verdict, reason), count in sorted(counts.items()):
        print(f"{device:10} {count:6} {verdict}{': ' * bool(reason)}{reason}")


def test_checker(options: argparse.Namespace) -> int:
    with (
        tempfile.TemporaryDirectory(prefix="falx-fuzz-") as folder,
        ThreadPoolExecutor(max(1, options.jobs)) as workers,
    ):
        builder = Builder(options.compiler, ["baseline"], [*options.flags, "-fsanitize=sycl"], Path(folder))
        counts = checking.check_dependencies(options.compiler, options.seeds, Path(folder))
        for found in workers.map(
            lambda batch: checking.check_batch(builder, batch), checking.batches_for(options.seeds)
        ):
            counts += found
    for verdict, count in sorted(counts.items()):
        print(f"{count:6} {verdict}")
    return 1 if counts["FAILED"] else 0


def main() -> int:
    options = parse_arguments()
    if options.checker:
        return test_checker(options)
    batches = [list(seeds) for _, seeds in groupby(options.seeds, program_number)]
    if options.keep:
        prepare_pack(options.keep, options.compiler.resolve())
    outcomes: list[Outcome] = []
    with tempfile.TemporaryDirectory(prefix="falx-fuzz-") as folder:
        os.environ["LLVM_PROFILE_FILE"] = f"{folder}/%m.profraw"
        links = not options.coverage
        builder = Builder(options.compiler, options.targets, options.flags, Path(folder), links, options.emulator)
        workers = ThreadPoolExecutor(max(1, options.jobs))
        try:
            for found in workers.map(lambda seeds: check(builder, seeds, options), batches):
                outcomes += found
                if options.stop and any(each.verdict == "FAILED" for each in found):
                    break
        finally:
            workers.shutdown(cancel_futures=True)
        if options.coverage:
            line_coverage.report(options.compiler.resolve(), Path(folder))
        summarise(outcomes)
        failures = {each.seed: each for each in reversed(outcomes) if each.verdict == "FAILED"}
        if options.reduce:
            options.reduce.mkdir(parents=True, exist_ok=True)
            for seed in sorted(failures):
                reduce(builder, failures[seed], options.reduce)
    if failures:
        if not options.reduce:
            print(f"To shrink a failure: ./dev fuzz --seeds {min(failures)} --reduce FOLDER")
        return 1
    if not options.no_run and all(each.verdict != "right" for each in outcomes):
        print("No kernel ran, since no device here takes these targets. To build them only, add --no-run.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
