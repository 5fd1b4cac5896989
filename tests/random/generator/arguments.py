"""Uses of a kernel's arguments that make a GPU's runtime compile their values in: divisors, bounds, flags and strides."""

from .draft import STATEMENTS, Context, Draft, Level, makes
from .integers import wide
from .pieces import piece

SIGNED = {"u32": "s32", "u64": "s64"}


def from_arguments(k: Draft, name: str, depth: int = 0) -> str:
    """A value of that unsigned type, which is computed from the arguments and the launch's sizes alone."""
    if depth == 2 or k.chance(0.3):
        word = f"a.u[{k.number(0, 3)}]"
        size = "items" if k.launch.has_groups else "size0"
        return f"{name}({k.pick(word, word, word, f's32({word})', f's16({word})', f'u8({word})', f's8({word})', size)})"
    x, y = (from_arguments(k, name, depth + 1) for _ in range(2))
    signed = SIGNED[name]
    return k.pick(
        f"({x} {k.pick(*'+-**&|^')} {y})",
        f"({x} {k.pick('<<', '>>')} ({y} & 31))",
        f"({name}(1) << ({x} & {31 if name == 'u32' else 63}))",
        f"{name}({signed}({x}) >> {k.number(1, 31)})",
        f"({x} / {k.pick('3', '10', f'({y} | 1)')})",
        f"std::{k.pick('min', 'max')}<{name}>({x}, {y})",
        f"{name}(std::{k.pick('min', 'max')}<{signed}>({x}, {y}))",
        f"{k.pick('~', '-')}({x})",
    )


@makes(STATEMENTS, "arguments", 8)
def division_by_arguments(k: Draft, context: Context) -> str:
    unsigned, divisor = k.pick("u32", "u64"), k.fresh("divisor")
    name = k.pick(unsigned, SIGNED[unsigned])
    dividend = wide(k, context) if unsigned == "u64" else k.value(context)
    if k.chance(0.2):
        dividend = from_arguments(k, unsigned)
    results = "".join(piece(k.absorb(f"fold({name}({dividend}) {sign} {divisor})")) for sign in k.pick("/", "%", "/%"))
    return f"if (const {name} {divisor} = {from_arguments(k, unsigned)}; {divisor} != 0 && ~{divisor} != 0) {{\n{results}}}\n"


@makes(STATEMENTS, "arguments", 4)
def counted_loop(k: Draft, context: Context) -> str:
    name, kind = k.fresh("counted"), k.pick("s32", "u32", "u64")
    count = f"{kind}({from_arguments(k, 'u32')} % {k.pick(5, 20, 70)})"
    body = k.absorb(f"a.in[(i & 255) + {name} * ({from_arguments(k, 'u32')} & 63)]")
    body += k.recurrence(context.inside(Level.GROUP).sealed())
    return f"for ({kind} {name} = 0; {name} < {count}; ++{name}) {{\n{body}}}\n"


@makes(STATEMENTS, "arguments", 2)
def clamped_difference(k: Draft, context: Context) -> str:
    """A flag makes the arguments constants, and NVIDIA's compiler has been wrong about this use of a constant."""
    name = k.pick("s32", "u32")
    difference = f"{name}(u32({from_arguments(k, 'u64')}) - {k.pick(k.value(context), '3u', from_arguments(k, 'u32'))})"
    clamped = k.absorb(f"u32(std::{k.pick('min', 'max')}<{name}>({difference}, {k.value(context)}))")
    return f"if ({from_arguments(k, 'u32')} % 7 != 0) {clamped}"


@makes(STATEMENTS, "arguments", 2)
def shifted_product(k: Draft, context: Context) -> str:
    """NVIDIA's compiler has been wrong about shifting a product by a constant of 64 or more."""
    amount = k.fresh("amount")
    product = f"(u64({k.value(context)}) * {k.pick(3, 40, 12345, 2**32 - 5)}u)"
    shifted = k.pick(
        f"({amount} < 64 ? {product} << {amount} : 0)",
        f"u64(u128({product}) << {amount} >> {k.pick(0, 40, 64)})",
        f"u64((u128({product}) << 64 | {wide(k, context)}) >> {amount})",
    )
    return f"if (const u32 {amount} = {from_arguments(k, 'u32')} & 127; {amount} != 5) {k.absorb(f'fold({shifted})')}"
