"""Hierarchical kernels: loops, branches and effects at group scope, around calls of parallel_for_work_item.

A work-item writes only its own element of an array, and a variable that the work-items of one call write is not read
by that call.
"""

from math import prod

from .draft import Draft
from .pieces import piece

SCALARS = ("s0", "s1", "s2")
CELL = "sycl::atomic_ref<u32, relaxed, in_device>(a.cells->of_group[group])"


def declare(k: Draft) -> None:
    """Definitions that the body does not use are left out."""
    dimensions = k.launch.dimensions
    k.locals = {"group": "const u64 group = it.get_group_linear_id();\n"}
    k.locals["mine"] = "u32* const mine = static_cast<u32*>(a.shared) + 32 * group;\n"
    k.locals |= {name: f"u32 {name} = {k.pick('a.in[group]', 'a.u[2]', '3')};\n" for name in SCALARS}
    k.locals["table"] = "u32 table[4] = {1, a.u[0], a.in[group + 1], 7};\n"
    for name in ("first", "second", "third"):
        by_items = f"it.parallel_for_work_item(range_like<{dimensions}>(256), [&](sycl::h_item<{dimensions}> item) {{\n"
        by_items += f"const u64 at = item.get_logical_local().get_linear_id();\n{name}[at] = a.in[at + group];\n}});\n"
        filling = k.pick(" = {};\n", f";\nfor (u32 at = 0; at < 256; ++at) {name}[at] = a.in[at];\n", ";\n" + by_items)
        k.locals[name] = f"u32 {name}[256]{filling}"
    k.locals |= {"front": "u32* front = first;\n", "back": "u32* back = second;\n"}
    for name, held, starts in (("own", "u32", ("",)), ("pair", "u32[2]", ("[0]", "[1]"))):
        k.locals[name] = f"sycl::private_memory<{held}, {dimensions}> {name}(it);\n"
        k.locals[name] += item_call(k, "", "".join(f"{name}(item){each} = at;\n" for each in starts))
    k.globals["range_like"] = (
        "template <int D> sycl::range<D> range_like(u64 size) { return last_of<sycl::range<D>>({1, 1, size}); }\n"
    )
    k.globals["bump"] = "[[gnu::noinline]] inline u32 bump(u32& cell, u32 by) { return cell = mix(cell) + by; }\n"
    k.globals["twice"] = "[[gnu::noinline]] void twice(const auto& run) { run(), run(); }\n"


def item_call(k: Draft, extent: str, body: str) -> str:
    head = f"it.parallel_for_work_item({extent}[&](sycl::h_item<{k.launch.dimensions}> item) {{\n"
    return head + "const u32 at = item.get_logical_local().get_linear_id();\n" + body + "});\n"


def value(k: Draft, sources: list[str], depth: int = 0) -> str:
    """A source is a variable, or an array with {} for its index."""
    if depth < 2 and k.chance(0.4):
        left, right = value(k, sources, depth + 1), value(k, sources, depth + 1)
        return piece(k.pick(f"({left} + {right})", f"({left} ^ {right})", f"mix({left})", f"({left} * 5u)"), "1u")
    source = k.pick(*sources)
    if "{}" in source:
        source = source.format(value(k, sources, depth + 1) if depth < 3 else k.number(0, 300))
    return piece(source, "1u")


def sources_but(*written: str) -> list[str]:
    arrays = [f"{name}[{{}} % 256]" for name in ("front", "back", "third")]
    every = [
        *SCALARS,
        *SCALARS,
        *arrays,
        "table[{} % 4]",
        "mine[{} % 32]",
        "a.in[{} % 999]",
        "a.u[{} % 4]",
        "u32(group)",
    ]
    return [each for each in every if not each.startswith(written)]


def logical_extent(k: Draft) -> str:
    """Up to 256 work-items, and sometimes none."""
    outer = [k.number(1, 5) for _ in range(k.launch.dimensions - 1)]
    most = 256 // prod(outer)
    row = k.pick(str(most), str(k.number(1, most)), f"{value(k, sources_but())} % {most + 1}")
    return f"sycl::range<{k.launch.dimensions}>({', '.join([*map(str, outer), row])}), "


def item_scope(k: Draft) -> str:
    logical = k.chance(0.4)
    array, scalar = k.pick("front", "third", "mine"), k.pick(*SCALARS, "table")
    choices = ["array", "scalar", "private", "output"]
    chosen = k.random.sample(choices, k.number(1, 3))
    written = [array] * ("array" in chosen) + [scalar] * ("scalar" in chosen)
    sources = [*sources_but(*written), "at", "at", "u32(item.get_physical_local().get_linear_id())"]
    if not logical:
        sources += ["own(item)", "pair(item)[{} % 2]"]
    cell = "table[2]" if scalar == "table" else scalar
    output = "a.results[item.get_global().get_linear_id()]"

    def term() -> str:
        return value(k, sources)

    statements = {
        "array": f"if (at < 32) mine[at] += {term()};\n" if array == "mine" else f"{array}[at] += {term()};\n",
        "scalar": k.pick(
            f"if (at == {k.pick(0, 0, 1, 33)}) {k.pick(f'{cell} = {term()}', f'bump({cell}, {term()})')};\n",
            f"sycl::atomic_ref<u32, relaxed, in_group>({cell}) += {term()};\n",
        ),
        "private": k.pick(f"own(item) += {term()};\n", f"pair(item)[at % 2] += {term()};\n"),
        "output": f"{output} += {term()};\n",
    }
    leaving = piece(f"if ({term()} % 3 == 0) return;\n") * k.chance(0.15)
    return item_call(k, logical_extent(k) if logical else "", leaving + "".join(piece(statements[c]) for c in chosen))


def effect(k: Draft) -> str:
    def term() -> str:
        return value(k, sources_but())

    scalar = k.pick(*SCALARS)
    return k.pick(
        f"{scalar} += {term()};\n",
        f"mine[{term()} % 32] += {term()};\n",
        f"{k.pick('front', 'back', 'third')}[{term()} % 256] ^= {term()};\n",
        f"table[{term()} % 4] += {term()};\n",
        "std::swap(front, back);\n",
        f"{scalar} = {CELL}.fetch_add({term()});\n",
        f"if (u32 seen = {k.pick(CELL + '.load()', term())}; !{CELL}.compare_exchange_strong(seen, 5)) {scalar} = seen;\n",
        f"{scalar} = bump({k.pick(*SCALARS, 'mine[1]', 'third[2]')}, 9);\n",
        f"for (u32 j = 0; j < {k.pick(256, 9, 'a.u[2]')}; ++j) {k.pick(scalar, 'mine[0]', 'third[j]')} += front[j];\n",
        "std::memcpy(mine, back + 3, 40);\n",
    )


def statement(k: Draft, depth: int, in_loop: bool) -> str:
    k.budget -= 1
    condition = piece(f"{value(k, sources_but())} % 3 != 0", "true")
    nested = ["loop", "loop", "branch", "switch", "helper"] * (k.budget > 0 and depth < 3)
    match k.pick(*["items"] * 5, *["effect"] * 4, *nested, *["leave"] * (depth > 0)):
        case "items":
            return piece(item_scope(k))
        case "effect":
            return piece(effect(k))
        case "loop":
            counter, bound = k.fresh("round"), k.pick("2", "a.u[3]", f"{value(k, sources_but())} % 4")
            body = f"{k.pick(*SCALARS)} += {counter};\n" * k.chance(0.5) + block(k, depth + 1, True)
            return piece(f"for (u32 {counter} = 0; {counter} < {bound}; ++{counter}) {{\n{body}}}\n")
        case "branch":
            first, second = block(k, depth + 1, in_loop), block(k, depth + 1, in_loop) if k.chance(0.5) else ""
            return piece(f"if ({condition}) {{\n{first}}} else {{\n{second}}}\n")
        case "switch":
            cases = "".join(f"case {n}: {{\n{block(k, depth + 1, in_loop)}}}\n{k.pick('break;', '')}\n" for n in (0, 2))
            return piece(f"switch ({value(k, sources_but())} % 4) {{\n{cases}}}\n")
        case "helper":
            return piece(f"twice([&] {{\n{block(k, depth + 1, False)}}});\n")
        case _:
            return piece(f"if (!({condition})) {k.pick('return', *['break', 'continue'] * in_loop)};\n")


def block(k: Draft, depth: int, in_loop: bool) -> str:
    return "".join(statement(k, depth, in_loop) for _ in range(k.number(1, 3)))


def hierarchical_body(k: Draft) -> str:
    declare(k)
    k.budget += 3
    body = ""
    while k.budget > 0:
        body += statement(k, 0, False)
    scalars = "".join(piece(f" + {name}") for name in SCALARS if name in body)
    owned = ("front[at]", "back[at]", "third[at]", "own(item)", "pair(item)[0]", "pair(item)[1]", "table[at % 4]")
    total = "".join(piece(f" + {each} * {2 * n + 1}") for n, each in enumerate(owned) if each[:3] in body)
    shown = item_call(k, "", f"a.results[item.get_global().get_linear_id()] += at{scalars}{total};\n")
    return body + shown + piece(f"mine[31] += 1{scalars};\n") * k.chance(0.5)
