"""Work that suits a CPU's vectors badly: rows of each work-item's own, and steps in which few work-items take part."""

from dataclasses import replace

from .draft import STATEMENTS, Context, Draft, Level, makes
from .groups import BARRIER, keep, use_local_memory
from .indices import INPUT_BYTES, index, varying
from .memory import SIZES, as_value, element_type, from_value, layout_of, own_element
from .pieces import piece


@makes(STATEMENTS, "rows", 3)
def row_loads(k: Draft, context: Context) -> str:
    """Reads elements that follow each other, from a place that each work-item chooses."""
    name, pointer, length = element_type(k), k.fresh("row"), k.pick(2, 3, 4, 5, 8, 11, 18)
    start = index(k, varying(context), INPUT_BYTES // SIZES[name] - length)
    loads = "".join(piece(k.absorb(as_value(name, f"{pointer}[{place}]"))) for place in range(length))
    return f"{{\nconst {name}* {pointer} = reinterpret_cast<const {name}*>(a.bytes) + {start};\n{loads}}}\n"


@makes(STATEMENTS, "rows", 3)
def row_stores(k: Draft, context: Context) -> str:
    layout, value = layout_of(k), k.fresh("stored")
    places = (own_element(k, context, place).replace("again[", "out[") for place in range(layout.count))
    stores = (
        piece(f"{place} = {from_value(layout.type, f'({value} * {3 + number})')};\n")
        for number, place in enumerate(places)
    )
    return f"{{\nconst u32 {value} = {k.value(context)};\n{''.join(stores)}}}\n"


@makes(STATEMENTS, "rows", 2)
def table_lookup(k: Draft, context: Context) -> str:
    """Looks up a narrow element, in a table that need not start on a word."""
    table = f"(reinterpret_cast<const {k.pick('u8', 's8', 'u16')}*>(a.bytes) + {k.pick('0', '3', 'a.u[2]')})"
    return k.absorb(f"u32({table}[{k.pick('u8({})', '{} % 1024', '(s8({}) + 128)').format(k.value(context))}])")


@makes(STATEMENTS, "rows", 4)
def ragged_hash(k: Draft, _: Context) -> str:
    """Hashes a key whose place and length come from memory."""
    step = "hash = ((hash ^ a.bytes[at]) * 0x100000001b3ul + a.in[at]) * 0xff51afd7ed558ccdul ^ a.in[hash >> 54]"
    loop = f"for (u32 at = a.in[i] % 4096, end = at + a.in[i] % 19; at < end; ++at) {step};\n"
    return f"{{\nu64 hash = {k.variable()};\n{loop}{k.absorb('fold(hash)')}}}\n"


@makes(STATEMENTS, "rows", 2)
def running_sum(k: Draft, _: Context) -> str:
    """The terms are small whole numbers, so the sum is exact in any order."""
    loop = f"for (u32 at = 0; at < a.u[2]; ++at) sum += a.in[{k.pick('i + at', 'at * 64 + i', 'at')}] & 255;\n"
    return f"{{\n{k.pick('float', 'double')} sum = {k.variable()} & 7;\n{loop}{k.absorb('u32(sum)')}}}\n"


@makes(STATEMENTS, "rows", 2)
def mirrored_load(k: Draft, context: Context) -> str:
    """Reads a neighbour, or its mirror image if it lies beyond an edge."""
    at, edge = k.fresh("near"), k.pick("s32(n)", "s32(a.u[2])", "50")
    mirror = k.pick(
        f"if ({at} < 0) {at} = -{at};\n",
        f"if ({at} >= {edge}) {at} = 2 * {edge} - {at};\n{at} = std::abs({at});\n",
        f"if ({at} < 0 || {at} > {edge}) {{\n{at} = a.in[i] % 64;\n{k.recurrence(context.inside(Level.ITEM))}}}\n",
    )
    return f"{{\ns32 {at} = s32(i) - {k.pick('1', '9', 's32(a.u[2])')};\n{mirror}{k.absorb(f'a.in[{at}]')}}}\n"


@makes(STATEMENTS, "divisions", 3)
def uniform_division(k: Draft, context: Context) -> str:
    name, group = k.pick("u32", "s32", "u64", "s64"), replace(context, level=Level.GROUP)
    scale = k.pick("1", "0x9e3779b97f4a7c15ul")
    # A signed divisor must not be -1.
    divisor = f"{name}(({k.operand(group)} * {scale} >> {k.pick(0, 20, 30)} & ~2ul) | 1)"
    dividend = k.pick("i", f"{k.value(context, Level.GROUP)} * {scale}", f"{k.value(context)} * {scale}")
    return k.absorb(f"fold({name}({dividend}) {k.pick('/', '%')} {divisor})")


@makes(STATEMENTS, "rows", 2)
@makes(STATEMENTS, "maths", 3)
def whole_power(k: Draft, context: Context) -> str | None:
    """The error that SYCL allows is too small to change the nearest whole number."""
    if not k.exact_reals:
        return None
    exponent = k.pick(*[f"{k.number(2, 9)}.0"] * 2, f"double({k.value(context)} % 8 + 1)")
    return k.absorb(f"u32(s64(sycl::rint(sycl::pow(double({k.value(context)} % 19) - 9, {exponent}))))")


@makes(STATEMENTS, "local_memory", 4)
def few_work_items(k: Draft, context: Context) -> str | None:
    """Steps that only some work-items take. Most tests pass the first ones of a row, and the rest only seem to."""
    if context.level != Level.GROUP:
        return None
    name, reach = use_local_memory(k), k.fresh("reach")
    kind, own = k.pick("s32", "u32", "u64"), f"me{k.launch.dimensions - 1}"
    place, bound = f"{kind}({k.pick(own, own, own, 'me')})", f"{kind}({reach})"
    test = k.pick(
        *(f"{place} {sign} {bound}" for sign in ("<", "<", "<=", ">=", "==")),
        f"{place} == 0 && {k.condition(context, Level.GROUP)}",
        f"{place} * 2 + 1 < {bound}",
        f"{place} / 4 < {bound} && {k.condition(context)}",
        f"{place} < {bound} || {k.condition(context)}",
        f"({place} & 47) < {bound}",
        f"u8({place} + 200) < {bound}",
        f"{place} - 20 < {bound}",
    )
    mine, other = as_value(name, "local.tile[me]"), as_value(name, "local.tile[(me + 1) % items]")
    step = f"if ({test}) local.tile[me] = {from_value(name, f'({mine} * 3 + {reach})')};\n"
    return (
        f"{BARRIER}local.tile[me] = {from_value(name, k.value(context))};\n"
        f"for (u32 {reach} = {k.pick('items', 'a.u[2]', '100')}; {reach} != 0; {reach} /= 2) {{\n{BARRIER}{step}}}\n"
        f"{BARRIER}{k.absorb(other)}{keep(k, Level.GROUP, as_value(name, 'local.tile[0]'))}{BARRIER}"
    )
