"""Atomics whose final values, and a digest of whose results, are the same in any order.

A cell gets only one kind of update, so its final value is fixed. Each update adds mix(after) - mix(before) to a digest.
If the updates happened one after another, those terms cancel in pairs, and the sum depends on the final value alone.
"""

from .draft import STATEMENTS, Context, Draft, Level, makes
from .groups import BARRIER, between, use_local_memory
from .indices import index, varying
from .memory import from_value, layout_of, own_element
from .pieces import piece

CELLS = 32
UPDATES = {"add": "{} + {}", "sub": "{} - {}", "or": "{} | {}", "and": "{} & {}", "xor": "{} ^ {}"}
UPDATES |= {"min": "std::min({}, {})", "max": "std::max({}, {})"}


def reference(k: Draft, name: str, place: str, scope: str = "in_device") -> str:
    order, space = "relaxed", k.pick("generic_space", "local_space" if place.startswith("local.") else "global_space")
    if "ordered_atomics" in k.features:
        k.traits.add("fences")
        order, scope = k.pick("relaxed", "acq_rel", "seq_cst"), k.pick(scope, "in_system")
    return f"sycl::atomic_ref<{name}, {order}, {scope}, {space}>({place})"


def new_cell(k: Draft, name: str, start: int = 0) -> str | None:
    """An atomic_ref to a cell that nothing else updates. `start` picks one of the harness's values for reals."""
    number = k.count(f"cells of {name}") * 4 + start
    if number >= CELLS:
        return None
    common = f"a.cells->of_{name}[{number}]"
    if "local_atomics" not in k.features or k.chance(0.2):
        return reference(k, name, common)
    use_local_memory(k)
    place = f"local.of_{name}[{number}]"
    k.setup.append(f"if (me == 0) {place} = {common};\n")
    k.teardown.append(piece(k.absorb(f"bits({place})" if name in ("float", "double") else f"fold({place})")))
    return reference(k, name, place, k.pick("in_group", "in_group", "in_device"))


def pause(k: Draft, context: Context) -> str:
    """Code to put between an atomic and the use of its result: perhaps a barrier, and perhaps other statements."""
    waits = "local_atomics" in k.features and context.level == Level.GROUP and k.chance(0.7)
    return piece(BARRIER) * waits + between(k, context)


def any_update(k: Draft) -> tuple[str, bool]:
    """Picks an operation, and whether its results are used. All updates of one cell must share both choices."""
    return k.pick(*["add"] * 4, *UPDATES), k.chance(0.75)


def update(k: Draft, context: Context, cell: str, name: str, operation: str, is_used: bool) -> str:
    operand = k.pick("1", "1", "1", "a.u[2]", f"1u << {k.value(context)} % 32", from_value(name, k.value(context)))
    if not is_used:
        return f"{cell}.fetch_{operation}({operand});\n"
    before = k.fresh("before")
    unsigned = "u" + name[1:]
    terms = (
        [before, f"{before}_by"]
        if operation in ("min", "max")
        else [f"{unsigned}({before})", f"{unsigned}({before}_by)"]
    )
    after = f"{name}({UPDATES[operation].format(*terms)})"
    return (
        f"{{\nconst {name} {before}_by = {operand};\nconst {name} {before} = {cell}.fetch_{operation}({before}_by);\n"
        + pause(k, context)
        + f"a.digests[i] += mix(fold({after})) - mix(fold({before}));\n}}\n"
    )


@makes(STATEMENTS, "atomics", 4)
@makes(STATEMENTS, "local_atomics", 8)
@makes(STATEMENTS, "ordered_atomics", 4)
def counter(k: Draft, context: Context) -> str | None:
    name = k.pick("u32", "u32", "s32", "u64", "s64")
    cell = new_cell(k, name)
    return cell and update(k, context, cell, name, *any_update(k))


@makes(STATEMENTS, "atomics", 2)
def histogram(k: Draft, context: Context) -> str:
    cell = reference(k, "u32", f"a.cells->bins[{index(k, varying(context), 16)}]")
    return update(k, context, cell, "u32", *k.once("bins", lambda: any_update(k)))


@makes(STATEMENTS, "local_atomics", 2)
def group_counter(k: Draft, context: Context) -> str:
    if k.chance(0.3):
        cell = reference(k, "u32", "a.cells->of_group[group]", "in_group")
    else:
        use_local_memory(k)
        if k.count("counts") == 0:
            k.setup.append("local.counts[me] = i;\n")
            k.teardown.append(piece(k.absorb("local.counts[me]")))
        place = k.pick("me", "me / 32", f"{index(k, varying(context), 256)} % items")
        cell = reference(k, "u32", f"local.counts[{place}]", "in_group")
    return update(k, context, cell, "u32", *k.once("group counters", lambda: any_update(k)))


@makes(STATEMENTS, "local_atomics", 2)
def broadcast_ticket(k: Draft, context: Context) -> str | None:
    """The leader draws a number for its group. Which group gets which may vary, but the set of numbers is fixed."""
    if context.level != Level.GROUP or (cell := new_cell(k, "u32")) is None:
        return None
    ticket = k.fresh("ticket")
    text = f"u32 {ticket} = 0;\nif (g.leader()) {ticket} = {cell}.fetch_add({k.pick('1', 'items')});\n"
    if k.chance(0.5):
        text += f"{ticket} = sycl::group_broadcast(g, {ticket});\n"
    else:
        use_local_memory(k)
        text += f"if (g.leader()) local.news = {ticket};\n{BARRIER}{ticket} = local.news;\n{BARRIER}"
    return f"{{\n{text}{between(k, context)}a.digests[i] += mix({ticket} + me);\n}}\n"


@makes(STATEMENTS, "atomics", 1.5)
@makes(STATEMENTS, "local_atomics", 1.5)
@makes(STATEMENTS, "ordered_atomics", 2)
def election(k: Draft, context: Context) -> str | None:
    """Exactly one work-item sees the value that the cell had at first."""
    name = k.pick("u32", "u64")
    if (cell := new_cell(k, name)) is None:
        return None
    seen = k.fresh("seen")
    draw = k.pick(f"{cell}.exchange(5)", f"{cell}.fetch_or(0x11111)", f"{cell}.fetch_and(0)")
    return f"{{\nconst {name} {seen} = {draw};\n{pause(k, context)}a.digests[i] += mix(fold({seen}));\n}}\n"


@makes(STATEMENTS, "ordered_atomics", 2)
def uncontended(k: Draft, context: Context) -> str:
    name = layout_of(k).type
    if name not in ("u32", "s32", "u64") or k.chance(0.3):
        k.traits.add("fences")
        return f"sycl::atomic_fence({k.pick('acq_rel', 'seq_cst')}, {k.pick('in_group', 'in_device', 'in_system')});\n"
    cell, value = reference(k, name, own_element(k, context)), k.value(context)
    if k.chance(0.15):
        cell = f"sycl::atomic_ref<u32, relaxed, in_group>({k.variable()})"
        return f"{cell}.fetch_{k.pick(*UPDATES)}({value});\n"
    return k.pick(
        f"{cell}.store({value});\n", k.absorb(f"fold({cell}.load())"), k.absorb(f"fold({cell}.exchange({value}))")
    )


@makes(STATEMENTS, "real_atomics", 5)
def real_update(k: Draft, context: Context) -> str | None:
    """Small integers sum exactly. Other sums are the same in any order only if all operands but zeros are equal."""
    name, start = k.pick("float", "float", "double"), k.number(0, 3) if k.exact_reals else 0
    if (cell := new_cell(k, name, start)) is None:
        return None
    operation = k.pick("add", "add", "sub")
    if start == 0:
        operation = k.pick(operation, operation, "min", "max")
        operand = (
            f"{name}({k.value(context)} % 4 + 1)"
            if operation in ("add", "sub")
            else f"{name}(s16({k.value(context)}) | 1)"
        )
    else:
        size = ("1", "3e38" if name == "float" else "1.5e308", "0.3")[start - 1]
        test = k.pick(f"i < {k.pick(2, 3)}", k.condition(context), "true")
        operand = f"{name}({test} ? {'-' * (operation == 'sub')}{size} : 0)"
    if k.chance(0.5):
        return f"{cell}.fetch_{operation}({operand});\n"
    before = k.fresh("before")
    return (
        f"{{\nconst {name} {before}_by = {operand};\nconst {name} {before} = {cell}.fetch_{operation}({before}_by);\n"
        + pause(k, context)
        + piece(
            f"a.digests[i] += mix(bits({UPDATES[operation].format(before, before + '_by')})) - mix(bits({before}));\n"
        )
        + "}\n"
    )
