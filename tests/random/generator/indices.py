"""Index arithmetic in all the integer types. Each step knows its bounds, so an index can be kept within an array."""

from dataclasses import dataclass, replace

from .draft import CONDITIONS, VALUES, Context, Draft, Level, makes
from .launches import MOST_GROUP_ITEMS, MOST_GROUPS, MOST_OFFSET
from .pieces import piece

INPUT_BYTES = 64 << 10
MOST_COUNT = 32  # The bound on a loop's counter, even if a jump enters the loop again.
LIMITS = {f"u{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)} | {
    f"s{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)
}


@dataclass(frozen=True)
class Index:
    text: str
    type: str
    least: int
    most: int

    def fits(self, name: str) -> bool:
        return LIMITS[name][0] <= self.least and self.most <= LIMITS[name][1]

    def to(self, name: str) -> "Index":
        text = self.text if name == self.type else f"{name}({self.text})"
        return Index(text, name, *((self.least, self.most) if self.fits(name) else LIMITS[name]))


def constant(number: int) -> Index:
    return Index(str(number), "s32", number, number)


def identifier(k: Draft, context: Context) -> Index:
    launch = k.launch
    axis = k.pick(launch.dimensions - 1, k.number(0, launch.dimensions - 1))
    size = max(shape.items[axis] for shape in launch.shapes)
    known = [(Level.GROUP, "n", launch.most_items), (Level.GROUP, f"size{axis}", size)]
    known += [(Level.ITEM, "i", launch.most_items), (Level.ITEM, f"x{axis}", size + MOST_OFFSET)] * 5
    if launch.has_groups:
        known += [(Level.GROUP, name, MOST_GROUPS) for name in ("group", f"group{axis}", f"groups{axis}")]
        known += [(Level.GROUP, name, MOST_GROUP_ITEMS) for name in ("items", f"items{axis}")]
        known += [(Level.ITEM, name, MOST_GROUP_ITEMS) for name in ("me", "me", f"me{axis}")] * 2
        known += [(Level.ITEM, f"(group{axis} * items{axis} + me{axis})", size)]
    if "sub_groups" in k.features:
        known += [(Level.ITEM, "lane", MOST_GROUP_ITEMS)] * 2
        known += [(Level.SUB_GROUP, name, MOST_GROUP_ITEMS) for name in ("lanes", "sub_group", "sub_groups")]
    known += [(each.level, f"u64({each.name})", MOST_COUNT) for each in context.counters] * 3
    known = [each for each in known if each[0] <= context.level]
    _, name, most = k.pick(*known)
    return Index(name, "u64", 0, most)


def uniform(k: Draft, context: Context) -> Index:
    if k.chance(0.6):
        return constant(k.pick(1, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 64, 100, 120, 250))
    if k.chance(0.6):
        return k.pick(Index("a.u[2]", "u32", 0, 63), Index("a.u[3]", "u32", 0, 5))
    return identifier(k, replace(context, level=Level.GROUP))


def odd_load(k: Draft, context: Context, depth: int) -> Index:
    """Reads a few bytes at an unaligned address. Neighbours often read the same ones."""
    size = k.pick(3, 3, 5, 6, 7, 2, 4, 8)
    if k.chance(0.7):
        place = f"{identifier(k, context).text} / {k.pick('8', '16', '24', '32', '50', '96', '(a.u[2] + 1)')} * {size}"
    else:
        step = k.pick(1, size, size)
        place = f"{index(k, context, INPUT_BYTES // 8 - 1, depth + 1)} * {step}"
    name = "u32" if size <= 4 else "u64"
    return Index(f"read<{name}, {size}>(a.bytes + {place})", name, 0, 256**size - 1)


def leaf(k: Draft, context: Context, depth: int) -> Index:
    if depth + context.depth < 2 and "odd_widths" in k.features and k.chance(0.3):
        return odd_load(k, context, depth)
    if depth + context.depth < 2 and k.chance(0.1):
        return Index(f"a.bytes[{index(k, context, INPUT_BYTES, depth + 1)}]", "u8", 0, 255)
    if context.depth < 2 and k.chance(0.1):
        return Index(f"({k.operand(replace(context, depth=2))} & 63)", "u32", 0, 63)
    return identifier(k, context)


def arithmetic(x: Index, sign: str, y: Index, name: str) -> Index:
    """Combines two indices. Unsigned arithmetic may wrap, but a signed operation that could overflow is skipped."""
    p, q = x.to(name), y.to(name)
    ends = [{"+": a + b, "-": a - b, "*": a * b}[sign] for a in (p.least, p.most) for b in (q.least, q.most)]
    result = Index(f"({p.text} {sign} {q.text})", name, min(ends), max(ends))
    return result.to(name) if result.fits(name) or name[0] == "u" else x


def step(k: Draft, context: Context, x: Index, depth: int) -> Index:
    name = k.once("index type", lambda: k.pick("s32", "s32", "u32", "u64", "s64"))
    if k.chance(0.25):
        name = k.pick("s32", "u32", "u64", "s64")
    p, other = x.to(name), uniform(k, context).to(name)
    match k.pick(
        "add", "add", "scale", "scale", "mix", "narrow", "divide", "remainder", "shift", "bits", "clamp", "pick"
    ):
        case "add":
            return arithmetic(x, k.pick("+", "-"), other, name) if k.chance(0.8) else arithmetic(other, "-", x, name)
        case "scale":
            return arithmetic(x, "*", k.pick(constant(k.pick(2, 2, 3, 4, 5, 8, 17, -1, -2)), other), name)
        case "mix":
            return arithmetic(x, k.pick("+", "+", "-", "*"), leaf(k, context, depth + 1), name)
        case "narrow":
            return arithmetic(x, "+", constant(k.pick(0, 100, 250, 32760, 65500, -9)), name).to(k.pick(*LIMITS))
        case "divide":
            return Index(f"({p.text} / ({other.text} + 1))", name, min(p.least, 0), max(p.most, 0))
        case "remainder":
            return Index(f"({p.text} % ({other.text} + 1))", name, -other.most if p.least < 0 else 0, other.most)
        case "shift":
            count = k.pick("1", "2", "3", "4", "5", "6", "a.u[3]")
            return Index(f"({p.text} >> {count})", name, min(p.least, 0), max(p.most, 0))
        case "bits":
            if p.least < 0:
                return Index(f"({p.text} & {other.text})", name, 0, other.most)
            mask = k.pick(other.text, f"~{other.text}", "~15", "~31", "63", "255")
            text = k.pick(f"({p.text} & {name}({mask}))", f"({p.text} | {other.text})", f"({p.text} ^ {other.text})")
            return Index(text, name, 0, 2 ** max(p.most, other.most).bit_length() - 1)
        case "clamp":
            if k.chance(0.5):
                return Index(
                    f"std::max({p.text}, {other.text})", name, max(p.least, other.least), max(p.most, other.most)
                )
            return Index(f"std::min({p.text}, {other.text})", name, min(p.least, other.least), min(p.most, other.most))
        case _:
            q = k.pick(other, arithmetic(x, "+", other, name).to(name))
            test = f"{identifier(k, context).text} {k.pick('<', '>', '==')} {uniform(k, context).to('u64').text}"
            return Index(f"({test} ? {p.text} : {q.text})", name, min(p.least, q.least), max(p.most, q.most))


def any_index(k: Draft, context: Context, depth: int = 0) -> Index:
    x = leaf(k, context, depth)
    for _ in range(
        k.pick(1, 2, 2, 3, 4) if "indices" in k.features and depth == 0 and context.depth < 2 else k.pick(0, 0, 1)
    ):
        x = step(k, context, x, depth)
    return x


def index(k: Draft, context: Context, size: int, depth: int = 0) -> str:
    """An index that is less than `size`, and uniform at the context's level."""
    return within(k, any_index(k, context, depth), size)


def within(k: Draft, x: Index, size: int) -> str:
    if x.least < 0 and x.most - x.least < size:
        text = f"({x.text} + {-x.least})"
    elif x.least >= 0 and x.most < size:
        text = x.text
    elif (how := k.pick("mask", "mask", "remainder", "clamp")) == "mask":
        text = f"({x.text} & {2 ** (size.bit_length() - 1) - 1})"
    elif how == "remainder":
        text = f"({x.to('u' + x.type[1:]).text} % {size}u)"
    else:
        name = k.pick("s32", "s64")
        text = f"std::clamp<{name}>({x.to(name).text}, 0, {size - 1})"
    return piece(text, "0")


def varying(context: Context) -> Context:
    """The context for an index within a statement, which may differ for every work-item."""
    return replace(context, level=Level.ITEM, depth=1)


@makes(VALUES, weight=1.5)
def computed_index(k: Draft, context: Context) -> str:
    return any_index(k, context).to("u32").text


@makes(CONDITIONS, weight=3)
def compared_index(k: Draft, context: Context) -> str:
    x = any_index(k, context, 1)
    if k.chance(0.45):
        return f"({x.text} % {k.pick(2, 2, 3, 4, 5, 16)} {k.pick('==', '!=')} {k.pick(0, 1)})"
    name = k.pick(x.type, "s32")
    return f"({x.to(name).text} {k.pick('<', '<', '<=', '>', '>=', '==', '!=')} {uniform(k, context).to(name).text})"
