#!/usr/bin/env python3
"""Times Falx beside DPC++ and CUDA, checks every result, and prints ratios: above 1, Falx is better."""

import argparse
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import report
import toolchains
from measures import Comparison, known_names, measure
from toolchains import BENCH


def parse_arguments() -> argparse.Namespace:
    names = known_names()
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=textwrap.fill("Groups, each followed by its cases: " + " ".join(names)),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    packed = (BENCH.parent / "lib").is_dir()
    parser.add_argument("names", nargs="*", metavar="NAME", help="cases or groups of them; by default all")
    parser.add_argument(
        "--device",
        action="append",
        choices=list(toolchains.TARGETS),
        help="may be repeated; by default host, and cuda where there is an NVIDIA GPU. opencl is DPC++'s runtime",
    )
    parser.add_argument("--dpcpp", type=Path, metavar="PREFIX", help="a conda prefix with DPC++ and intel-opencl-rt")
    parser.add_argument(
        "--falx", type=Path, metavar="PREFIX", default=BENCH.parent / ("" if packed else "build"), help="a build folder"
    )
    parser.add_argument("--rounds", type=int, default=1, help="take the best of so many runs; 0 only builds")
    parser.add_argument("--json", type=Path, metavar="FILE", help="by default bench/results.json in the build folder")
    parser.add_argument(
        "--pack", type=Path, metavar="FOLDER", help="build for a GPU machine that has nvcc but no Clang"
    )
    parser.add_argument(
        "--cuda-arch", metavar="ARCH", help="as in sm_90; with --pack, the CUDA twins are then built here"
    )
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.names) - set(names):
        parser.error(f"nothing is called {name}; --help lists the names")
    if not (arguments.falx / "lib/libfalx.so.1").exists():
        parser.error(f"Falx is not built in {arguments.falx}; ./dev bench builds it")
    return arguments


def pack(folder: Path, prefix: Path, comparisons: list[Comparison]) -> None:
    """A pack is laid out as a build folder is, with the benchmarks' sources beside their programs."""
    shutil.copytree(BENCH, folder / "bench", dirs_exist_ok=True)
    for comparison in comparisons:
        shutil.copytree(comparison.falx.folder, folder / "bench" / comparison.falx.folder.name, dirs_exist_ok=True)
        if comparison.peer:
            shutil.copytree(comparison.peer.folder, folder / "bench" / toolchains.PACKED_TWINS, dirs_exist_ok=True)
    (folder / "bench/plain").mkdir(exist_ok=True)
    # Pack only the object files, since that toolchain's programs are built for this machine's processor.
    for portable in toolchains.plain(prefix / "bench").folder.glob("*.o*"):
        shutil.copy(portable, folder / "bench/plain")
    (folder / "lib").mkdir(exist_ok=True)
    shutil.copy(prefix / "lib/libfalx.so.1", folder / "lib")
    print(f"On the other machine: python3 {folder.name}/bench/run.py")


def peer_for(device: str, work: Path, dpcpp: Path | None, arguments: argparse.Namespace) -> toolchains.Toolchain | None:
    if device != "cuda":
        return toolchains.dpcpp(work, dpcpp) if dpcpp and not arguments.pack else None
    return toolchains.nvcc(work, arguments.cuda_arch or "native") if arguments.cuda_arch or not arguments.pack else None


def main() -> int:
    arguments = parse_arguments()
    prefix: Path = arguments.falx.resolve()
    dpcpp: Path | None = arguments.dpcpp and arguments.dpcpp.resolve()
    work, rounds = prefix / "bench", 0 if arguments.pack else arguments.rounds
    has_gpu = arguments.pack or Path("/dev/nvidiactl").exists()

    comparisons = []
    for device in arguments.device or (["host", "cuda"] if has_gpu else ["host"]):
        falx = toolchains.falx(work, prefix, device, dpcpp)
        comparisons.append(
            Comparison(device, falx, peer_for(device, work, dpcpp, arguments), work, set(arguments.names), rounds)
        )

    rows: list[report.Row] = []
    for comparison in comparisons:
        first = len(rows)
        for row in measure(comparison):
            if len(rows) == first:
                print(f"{comparison.device}: {comparison.hardware}\n{report.HEADING}")
            print(row, flush=True)
            rows.append(row)
        print(report.kernel_summary(rows[first:]), end="")

    if arguments.pack:
        pack(arguments.pack, prefix, comparisons)
    elif rounds:
        report.write_json(
            arguments.json or work / "results.json", {each.device: each.hardware for each in comparisons}, rows
        )
    return int(any(row.failed for row in rows))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"bench: {error}")
