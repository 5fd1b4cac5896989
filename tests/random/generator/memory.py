"""Loads and stores of global memory. A work-item writes only what it owns, and a leader what its set owns."""

from dataclasses import dataclass

from .draft import CONDITIONS, RECURRENCES, STATEMENTS, VALUES, Context, Draft, Level, makes
from .indices import INPUT_BYTES, index, odd_load, varying, within
from .pieces import piece

SIZES = {"u8": 1, "s8": 1, "u16": 2, "s16": 2, "u32": 4, "s32": 4, "float": 4, "u64": 8, "double": 8}


def as_value(name: str, text: str) -> str:
    return f"bits({text})" if name in ("float", "double") else f"fold({text})" if name == "u64" else f"u32({text})"


def from_value(name: str, text: str) -> str:
    return (
        f"({text} * 0x100000003ul)"
        if name == "u64"
        else f"{name}(s16({text}))"
        if name in ("float", "double")
        else text
    )


def element_type(k: Draft) -> str:
    """Picks a type. Memory may hold NaNs and infinities, so floating point is left out under `-ffast-math`."""
    return k.pick("u32", "u32", "u32", *(name for name in SIZES if k.exact_reals or name not in ("float", "double")))


@dataclass(frozen=True)
class Layout:
    """How the elements that each work-item owns lie in `out` and `again`."""

    type: str
    count: int
    form: str  # Turns the number of an element into its index.


def layout_of(k: Draft) -> Layout:
    def choose() -> Layout:
        name, count = element_type(k), k.pick(1, 2, 2, 3, 4, 4, 5, 8)
        own, size = k.pick(("i", "n"), ("i", "n"), ("s32(i)", "s32(n)"), ("u32(i)", "u32(n)"), ("(n - 1 - i)", "n"))
        if "rows" in k.features and k.chance(0.5):
            own, size = "((i ^ 5) < n ? i ^ 5 : i)", "n"
        for pointer in ("out", "again"):
            k.locals[pointer] = f"{name}* const {pointer} = static_cast<{name}*>(a.{pointer});\n"
        return Layout(
            name, count, k.pick(f"{own} * {count} + {{}}", f"{own} * {count} + {{}}", f"{{}} * {size} + {own}")
        )

    return k.once("layout", choose)


def own_element(k: Draft, context: Context, number: int | None = None) -> str:
    layout = layout_of(k)
    if number is not None:
        which = str(number % layout.count)
    else:
        which = index(k, varying(context), layout.count, 2) if k.chance(0.2) else str(k.number(0, layout.count - 1))
    return f"{k.pick('out', 'out', 'again')}[{layout.form.format(which)}]"


def leader(k: Draft) -> tuple[str, str]:
    """A test that one work-item of each set passes, and the number of the set."""

    def choose() -> tuple[str, str]:
        size = k.pick(8, 16, 32, 64, 50)
        sets = [
            (f"i % {size} == {k.pick(0, 0, 3)}", f"i / {size}"),
            (f"i == {k.pick('0', 'n - 1', 'a.u[2] % n')}", "0"),
        ]
        if k.launch.has_groups:
            sets += [(test, "group") for test in ("g.leader()", "me == 0", "me == items - 1", "me == a.u[2] % items")]
        if "sub_groups" in k.features:
            sets += [(test, "(group * sub_groups + sub_group)") for test in ("sg.leader()", "lane == lanes - 1")] * 2
        return k.pick(*sets)

    return k.once("leader", choose)


def mixed_value(k: Draft, context: Context) -> str:
    return k.value(context, k.pick(Level.GROUP, Level.ITEM))


@makes(VALUES, weight=2.5)
def input_load(k: Draft, context: Context) -> str | None:
    if context.depth > 1:
        return None
    name = k.once("input type", lambda: element_type(k)) if k.chance(0.4) else "u32"
    base = "a.in" if name == "u32" else f"reinterpret_cast<const {name}*>(a.bytes)"
    return as_value(name, f"{base}[{index(k, context, INPUT_BYTES // SIZES[name])}]")


@makes(STATEMENTS, "neighbours", 3)
def neighbouring_loads(k: Draft, context: Context) -> str:
    name, stride, pointer = element_type(k), k.pick(1, 2, 3, 4, 4, 6, 16, 20), k.fresh("from")
    start = index(k, varying(context), INPUT_BYTES // SIZES[name] // stride - 8)
    loads = [k.absorb(as_value(name, f"{pointer}[{k.number(0, min(stride, 7))}]")) for _ in range(k.number(2, 4))]
    if k.may_nest(context) and k.chance(0.5):
        loads.insert(1, f"if ({k.condition(context)}) {{\n{k.statement(context.inside(Level.ITEM).sealed())}}}\n")
    first = f"const {name}* {pointer} = reinterpret_cast<const {name}*>(a.bytes) + {start} * {stride};\n"
    return "{\n" + first + "".join(map(piece, loads)) + "}\n"


@makes(VALUES, "stores", 1.5)
def own_load(k: Draft, context: Context) -> str | None:
    if context.level != Level.ITEM:
        return None
    return as_value(layout_of(k).type, own_element(k, context, k.number(0, 7)))


@makes(STATEMENTS, weight=1)
@makes(STATEMENTS, "stores", 3)
def own_store(k: Draft, context: Context) -> str:
    name, place = layout_of(k).type, own_element(k, context)
    sign = k.pick("=", "=", "+=", "^=") if name[0] == "u" else "="
    return f"{place} {sign} {from_value(name, k.value(context))};\n"


@makes(RECURRENCES, "stores", 4)
def own_recurrence(k: Draft, context: Context) -> str:
    name, place = layout_of(k).type, own_element(k, context)
    return f"{place} = {from_value(name, f'({as_value(name, place)} * 3 + {k.variable()})')};\n"


@makes(STATEMENTS, "neighbours", 3)
def neighbouring_stores(k: Draft, context: Context) -> str:
    layout = layout_of(k)
    numbers = [k.number(0, 7) for _ in range(3)] if k.chance(0.4) else list(range(min(layout.count, 5)))
    return "".join(
        piece(
            f"out[{layout.form.format(number % layout.count)}] = {from_value(layout.type, mixed_value(k, context))};\n"
        )
        for number in numbers
    )


@makes(STATEMENTS, "leaders", 4)
def leader_stores(k: Draft, context: Context) -> str:
    test, number = leader(k)
    name, count = k.once("shared", lambda: (element_type(k), k.pick(2, 2, 3, 4, 8)))
    k.locals["shared"] = f"{name}* const shared = static_cast<{name}*>(a.shared) + {number} * {count};\n"
    places = k.random.sample(range(count), k.number(2, min(count, 4)))
    stores = [f"shared[{place}] = {from_value(name, mixed_value(k, context))};\n" for place in places]
    if k.chance(0.3):
        stores.insert(k.number(0, len(stores)), k.absorb(as_value(name, f"shared[{k.number(0, count - 1)}]")))
    return f"if ({test}) {{\n{''.join(map(piece, stores))}}}\n"


@makes(STATEMENTS, "odd_widths", 5)
def guarded_lookup(k: Draft, context: Context) -> str:
    lookup = k.absorb(f"a.in[{within(k, odd_load(k, varying(context), 0), INPUT_BYTES // 4)}]")
    return f"if ({k.condition(context)}) {lookup}"


@makes(STATEMENTS, "tables", 3)
def chained_lookup(k: Draft, context: Context) -> str:
    found = k.fresh("found")
    second = k.absorb(f"a.in[{found} >> 20]")
    return f"if (const u32 {found} = a.in[{k.value(context)} % 4096]; {found} & {k.pick(1, 6)}) {second}"


@makes(STATEMENTS, "odd_widths", 1.5)
def odd_store(k: Draft, context: Context) -> str | None:
    if "records" in k.features:
        return None
    stride = k.once("odd stride", lambda: k.pick(3, 5, 6, 7, 8, 12))
    size = k.pick(*(size for size in (3, 5, 6, 7) if size <= stride))
    place = f"static_cast<u8*>(a.records) + i * {stride} + {k.number(0, stride - size)}"
    return f"write<{size}>({place}, {from_value('u64', mixed_value(k, context))});\n"


@makes(CONDITIONS, "stores", 3)
def own_condition(k: Draft, context: Context) -> str | None:
    loaded = own_load(k, context)
    return loaded and f"(({loaded} & {k.pick(1, 4, 6)}) != 0)"


@makes(VALUES, "tables", 4)
def table_lookup(k: Draft, context: Context) -> str | None:
    if context.depth > 1:
        return None
    match k.pick("array", "arguments", "compared", "ring", "odd"):
        case "array":
            name, size, kind = k.fresh("table"), k.pick(3, 5, 8, 16), k.pick("u8", "u16", "u32", "u64")
            k.globals[name] = (
                f"constexpr {kind} {name}[] = {{{', '.join(str(k.number(0, 255)) for _ in range(size))}}};\n"
            )
            return f"u32({name}[{index(k, context, size)}])"
        case "arguments":
            return f"a.u[{index(k, context, 4)}]"
        case "compared":
            return f"u32(std::find(a.u, a.u + 3 + a.zero, {k.operand(context)} % 64) != &a.u[2])"
        case "ring":
            k.globals["ring"] = (
                "struct link {\nconst link* next;\nu32 value;\n};\n"
                "constexpr link ring[3] = {{ring + 2, 5}, {ring, 6}, {ring + 1, 9}};\n"
            )
            return f"ring[{index(k, context, 3)}].next->next->value"
        case _:
            k.globals["odd_constant"] = "constexpr unsigned _BitInt(40) odd_constant = 0x1234567890;\n"
            return f"u32(reinterpret_cast<const u8*>(&odd_constant)[{index(k, context, 5)}])"


@makes(STATEMENTS, "pointers", 4)
def chosen_pointer(k: Draft, context: Context) -> str:
    name, pointer = layout_of(k).type, k.fresh("chosen")
    first, second = own_element(k, context), own_element(k, context)
    qualifier = k.pick("", "", "", "volatile ")
    text = f"{qualifier}{name}* {pointer} = {k.condition(context)} ? &{first} : &{second};\n"
    text += piece(k.absorb(as_value(name, f"*{pointer}")))
    return "{\n" + text + piece(f"*{pointer} = {from_value(name, k.value(context))};\n") + "}\n"


@makes(STATEMENTS, "pointers", 3)
def walking_pointer(k: Draft, context: Context) -> str:
    pointer, start = k.fresh("walker"), index(k, varying(context), INPUT_BYTES // 4 - 512)
    stride = k.pick("1", "3", "64", "(a.u[2] + 1)")
    end = f"{pointer} + {k.value(context)} % 6 * {stride}"
    body = k.absorb(f"*{pointer}")
    return f"for (const u32 *{pointer} = a.in + {start}, *end = {end}; {pointer} != end; {pointer} += {stride}) {body}"
