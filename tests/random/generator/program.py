"""The source of a program that holds several kernels, each once for the devices and once as its own reference."""

import re
from collections.abc import Sequence
from pathlib import Path

from .kernel import Kernel
from .pieces import plain

HARNESS = Path(__file__).resolve().parent.parent / "harness"
HEADERS = ("vocabulary.hpp", "subject.hpp", "host_loop.hpp", "reference.hpp", "workspace.hpp", "trial.hpp")
SOURCES = ("host_loop.cpp", "workspace.cpp", "trial.cpp", "main.cpp")


def item_type(kernel: Kernel) -> str | None:
    launch = kernel.draft.launch
    if launch.kind == "hierarchical":
        return f"sycl::group<{launch.dimensions}>"
    return None if launch.kind == "single_task" else f"sycl::{'nd_' * launch.has_groups}item<{launch.dimensions}>"


def call(kernel: Kernel, item: str, local: str, total: str) -> str:
    given = [item] * bool(item_type(kernel)) + ["a"] + [local] * kernel.takes_accessor()
    return f"k{kernel.seed}::body({', '.join(given + [total] * bool(kernel.reduced_type()))});"


def definition(kernel: Kernel) -> str:
    before, top = kernel.definitions()
    parameters = [f"const {item_type(kernel)}& it"] * bool(item_type(kernel)) + ["const arguments& a"]
    parameters += ["local_data& local"] * kernel.takes_accessor() + ["auto& total"] * bool(kernel.reduced_type())
    body = f"inline void body({', '.join(parameters)}) {{\n{top}{plain(kernel.body)}}}\n"
    return (
        f"// Features: {', '.join(sorted(kernel.draft.features))}.\nnamespace k{kernel.seed} {{\n{before}{body}}}\n\n"
    )


def submission(kernel: Kernel) -> str:
    launch, total = kernel.draft.launch, kernel.reduced_type()
    text = f"void submit{kernel.seed}(sycl::handler& h, const shape& space, const arguments& a) {{\n"
    if kernel.takes_accessor():
        text += f"sycl::local_accessor<k{kernel.seed}::local_data> local(1, h);\n"
    spaces = [f"{launch.kind}_of<{launch.dimensions}>(space)"]
    if launch.kind == "range" and launch.has_offset:
        spaces.append(f"offset_of<{launch.dimensions}>(space)")
    if total:
        spaces.append(
            f"sycl::reduction(reinterpret_cast<{total}*>(a.cells->total), {total}::identity(), std::plus<>())"
        )
    attributes = ""
    if launch.group_size:
        attributes += f"[[sycl::reqd_work_group_size({', '.join(map(str, launch.group_size))})]] "
    if launch.sub_group_size:
        attributes += f"[[sycl::reqd_sub_group_size({launch.sub_group_size})]] "
    body = f"{attributes}{{ {call(kernel, 'it', 'local[0]', 'total')} }}"
    if launch.kind == "single_task":
        return text + f"h.single_task<class seed_{kernel.seed}>([=] {body});\n}}\n"
    parameters = f"{item_type(kernel)} it" + ", auto& total" * bool(total)
    if launch.kind == "hierarchical":
        sizes = f"nd_range_of<{launch.dimensions}>(space)"
        spaces = [f"{sizes}.get_group_range()", f"{sizes}.get_local_range()"]
    member = "parallel_for_work_group" if launch.kind == "hierarchical" else "parallel_for"
    return text + f"h.{member}<class seed_{kernel.seed}>({', '.join(spaces)}, [=]({parameters}) {body});\n}}\n"


def host_call(kernel: Kernel) -> str:
    text = f"void run{kernel.seed}(const arguments& a) {{\n"
    if total := kernel.reduced_type():
        text += f"sycl::running_total<{total}> total{{*reinterpret_cast<{total}*>(a.cells->total)}};\n"
    if kernel.draft.launch.kind == "hierarchical":
        text += "if (running_item().local_linear_id != 0) return;\n"
    local = f"*static_cast<k{kernel.seed}::local_data*>(group_memory())"
    return text + call(kernel, "{}", local, "total") + "\n}\n"


def description(kernel: Kernel) -> str:
    seed, traits = kernel.seed, " | ".join(sorted(kernel.draft.traits)) or "0"
    return f"{{{seed}, device::submit{seed}, reference::run{seed}, shapes{seed}, {traits}, {kernel.draft.launch.sub_group_size}}},\n"


def harness_text(names: Sequence[str]) -> str:
    text = "".join((HARNESS / name).read_text() for name in names)
    return re.sub(r'^(#pragma once|#include ".*")\n', "", text, flags=re.MULTILINE)


def source(kernels: Sequence[Kernel], targets: Sequence[str], stand_alone: bool = False) -> str:
    """Returns a program's source. Unless it is standalone, it needs the harness's headers and must link with it."""
    shapes = [", ".join(shape.text() for shape in each.draft.launch.shapes) for each in kernels]
    names = ", ".join(f'"{target}"' for target in targets)
    return f"""#ifdef KERNELS

{"".join(map(definition, kernels))}#else

{harness_text(HEADERS + SOURCES) if stand_alone else ""}
#define KERNELS
namespace falx::fuzz {{

namespace device {{
#include __FILE_NAME__
{"".join(map(submission, kernels))}}}

FALX_BEGIN_REFERENCE
namespace reference {{
#include __FILE_NAME__
{"".join(map(host_call, kernels))}}}

{"".join(f"const shape shapes{each.seed}[] = {{{text}}};{chr(10)}" for each, text in zip(kernels, shapes))}
const subject all_subjects[] = {{
{"".join(map(description, kernels))}}};
const char* const all_targets[] = {{{names}}};
std::span<const subject> subjects() {{ return all_subjects; }}
std::span<const char* const> built_targets() {{ return all_targets; }}

}}
#endif
"""
