"""Floating point and vectors. Exact results flow back into the integers; inexact ones are only stored, in `near`."""

from .draft import CONDITIONS, STATEMENTS, VALUES, Context, Draft, makes
from .indices import INPUT_BYTES, index, varying
from .memory import SIZES, as_value, layout_of
from .pieces import piece

# Each function with the interval that its arguments are drawn from.
FUNCTIONS: dict[str, tuple[float, float]] = {}
FUNCTIONS |= {name: (-8, 8) for name in ("sin", "cos", "sinpi", "atan", "exp", "exp2", "expm1")}
FUNCTIONS |= {name: (-8, 8) for name in ("sinh", "cosh", "tanh", "asinh", "erf", "erfc", "cbrt")}
FUNCTIONS |= {name: (0.01, 90) for name in ("log", "log2", "log10", "log1p", "rsqrt", "lgamma")}
FUNCTIONS |= {"exp10": (-3, 3), "tan": (-1, 1), "asin": (-1, 1), "acos": (-1, 1), "atanh": (-0.9, 0.9)}
FUNCTIONS |= {"acosh": (1.5, 50), "tgamma": (0.5, 6), "pow": (0.2, 4), "atan2": (0.5, 9), "hypot": (-9, 9)}
ELEMENTWISE = ("sin", "cos", "exp", "log")
NATIVE = (*ELEMENTWISE, "tan", "exp2", "log2", "log10", "exp10", "rsqrt")


def real_type(k: Draft) -> str:
    if "halves" in k.features and k.chance(0.7):
        k.traits.add("uses_half")
        return "sycl::half"
    return k.pick("float", "float", "double")


def exact(k: Draft, context: Context, name: str, depth: int = 0) -> str:
    """A real that every device must compute to the last bit, unless it is a NaN."""
    if depth >= 2 or k.chance(0.25):
        x = k.operand(context)
        if name == "float" and k.chance(0.25):
            return f"tidy(__builtin_bit_cast(float, {x}))"
        return k.pick(
            f"{name}(float(s8({x})))", f"{name}(s16({x}) * 0.37f)", f"{name}(float({k.pick('s32', 'u32')}({x})))"
        )
    x, y = exact(k, context, name, depth + 1), exact(k, context, name, depth + 1)
    match k.pick("operator", "operator", "operator", "rounding", "two", "other"):
        case "operator":
            return f"({x} {k.pick(*'+-*/')} {y})"
        case "rounding":
            return k.pick(f"(-{x})", f"sycl::{k.pick('floor', 'ceil', 'trunc', 'rint', 'round', 'fabs', 'sqrt')}({x})")
        case "two":
            # fmin and fmax of +0 and -0 may return either, so add zero to make the result +0.
            return k.pick(f"(sycl::{k.pick('fmin', 'fmax')}({x}, {y}) + {name}(0))", f"({x} < {y} ? {name}(2) : {x})")
        case _:
            return (
                f"sycl::fma({x}, {y}, {exact(k, context, name, 2)})"
                if name != "sycl::half"
                else f"{name}(float({x}) * 3)"
            )


@makes(VALUES, "reals", 5)
@makes(VALUES, "halves", 5)
def real_value(k: Draft, context: Context) -> str | None:
    if context.depth > 0:
        return None
    name = real_type(k)
    if not k.exact_reals:
        # These are exact even if fused or reordered.
        return f"u32(s32({name}({k.operand(context)} % 32) * {name}({k.operand(context)} % 32) + {name}(7)))"
    x = exact(k, context, name)
    wider = f"float({x})" if name == "sycl::half" else x
    return k.pick(f"bits({wider})", f"bits({wider})", f"u32(s32(std::clamp<double>(tidy({wider}), -1e9, 1e9)))")


@makes(VALUES, "reals", 4)
def bfloat16_value(k: Draft, context: Context) -> str | None:
    """Each operation on bfloat16s rounds by itself, so the result is exact however the kernel is built."""
    if context.depth > 0:
        return None
    x, y, z = (f"sycl::ext::oneapi::bfloat16(float(s16({k.operand(context)})))" for _ in range(3))
    first = k.pick(*(f"({x} {operator} {y})" for operator in "+-*"), f"sycl::fmin({x}, {y})")
    return f"u32(s64(float({first} {k.pick(*'+-*')} {k.pick(z, '3', '257')})))"


@makes(CONDITIONS, "reals", 2)
def real_condition(k: Draft, context: Context) -> str | None:
    if context.depth > 1 or not k.exact_reals:
        return None
    name = real_type(k)
    return f"({exact(k, context, name, 1)} {k.pick('<', '>=', '!=')} {exact(k, context, name, 2)})"


@makes(STATEMENTS, "maths", 3)
def exact_maths(k: Draft, context: Context) -> str:
    name, inner = k.pick("float", "double"), varying(context)
    x, y = f"{name}(s16({k.operand(inner)}) * 2 + 1) / 16", f"{name}({k.operand(inner)} % 50 + 1)"
    reach = k.pick(20, 200) if name == "double" else 20
    power = f"s32({k.operand(inner)} % {2 * reach}) - {reach}"
    if not k.exact_reals:
        return k.absorb(f"u32(s32(std::floor({x})))")
    return k.pick(
        k.absorb(f"bits(sycl::{k.pick('fmod', 'remainder', 'copysign', 'fdim', 'nextafter')}({x}, {y}))"),
        k.absorb(f"bits(__builtin_fmod{'f' * (name == 'float')}({x}, {y}))"),
        k.absorb(f"bits(sycl::ldexp({x}, {k.pick(power, f'({power}) * 400')}))"),
        k.absorb(f"u32(std::{k.pick('lround', 'lrint', 'ilogb')}({x}))"),
        f"{{\nint power;\n{k.absorb(f'bits(std::frexp({x}, &power))')}{k.absorb('power')}}}\n",
        f"{{\n{name} whole;\n{k.absorb(f'bits(std::modf({x}, &whole))')}{k.absorb('bits(whole)')}}}\n",
    )


@makes(STATEMENTS, "maths", 6)
def inexact_maths(k: Draft, context: Context) -> str:
    name = real_type(k)
    function = k.pick(*FUNCTIONS, *NATIVE, *["pow"] * 4, "sin", "log")
    least, most = FUNCTIONS[function]
    slot = 2 if name == "sycl::half" or not k.exact_reals else 1 if name == "float" else 0
    if slot < 2 and function in ("sin", "cos") and k.chance(0.3):
        least, most = -20000, 20000

    def argument() -> str:
        return f"{name}({k.value(context)} % 1000 * {(most - least) / 1000:.6f}f + float({least}))"

    x = k.fresh("argument")
    first = f"const {name} {x} = {argument()};\n"
    call = f"sycl::{function}({x}, {argument()})" if function in ("pow", "atan2", "hypot") else f"sycl::{function}({x})"
    match k.pick("plain", "plain", "native", "chosen", "both", "pair", "sine", "integer power"):
        case "native" if name == "float" and function in NATIVE and most < 100:
            call, slot = f"sycl::native::{function}({x})", 2
        case "plain" if function in ELEMENTWISE and k.chance(0.5):
            lane = "_Float16" if name == "sycl::half" else name
            first += f"const lanes_of<{lane}, 2> pair{{{lane}({x}), {lane}({argument()})}};\n"
            call = f"each_{function}(pair)[i & 1]"
        case "chosen":
            call = f"({k.condition(context)} ? {call} : {name}(1))"
        case "both" if name != "sycl::half":
            suffix = "f" * (name == "float")
            first, call = f"{first}{name} s, c;\n__builtin_sincos{suffix}({x}, &s, &c);\n", "s + 2 * c"
        case "pair":
            call = f"(sycl::cos({x}) - 2 * sycl::sin({x}))"
        case "sine" if name == "double":
            call = f"sycl::{k.pick('sin', 'cos')}({x})"
        case "integer power" if name == "float" and function == "pow":
            call = f"__builtin_powif({x}, {k.value(context)} % 5)"
    return f"{{\n{first}a.near[i * 3 + {slot}] = {call};\n}}\n"


@makes(STATEMENTS, "vectors", 4)
def sycl_vector(k: Draft, context: Context) -> str:
    name, length, vector = k.pick("u32", "u32", "float", "u8", "u64"), k.pick(2, 4, 4, 8), k.fresh("vector")
    kind = f"sycl::vec<{name}, {length}>"

    def filled() -> str:
        return f"{kind}({name}({k.value(context)} % 256))"

    text = f"{kind} {vector} = {filled()};\n"
    text += piece(f"{vector}[{k.value(context)} % {length}] = {name}({k.value(context)} % 256);\n")
    text += piece(f"{vector} = {vector} {k.pick(*'+-*')} {filled()};\n")
    text += piece(f"{vector}.x() = {vector}.y();\n") * k.chance(0.3)
    chosen = f"{vector}[{k.value(context)} % {length}]"
    return "{\n" + text + k.absorb(f"u32(s32({chosen}))") + "}\n"


@makes(STATEMENTS, "vectors", 5)
def native_vector(k: Draft, context: Context) -> str:
    """Clang's own vectors, which reach the lowering as vectors whatever the optimiser does."""
    name, length, vector = k.pick("u32", "u32", "u16", "u8", "u64"), k.pick(2, 4, 4, 8), k.fresh("vector")
    kind, size = f"lanes_of<{name}, {length}>", SIZES[name] * length
    start = index(k, varying(context), INPUT_BYTES // size)
    other = f"lanes_of<{k.pick(*(f'{each}, {size // SIZES[each]}' for each in ('u8', 'u16') if SIZES[each] < size))}>"
    order = ", ".join(str(k.number(0, 2 * length - 1)) for _ in range(length))
    scalar = f"{name}({k.value(context)})"
    steps = [
        f"{vector} {k.pick(*'+*^-')}= {scalar};\n",
        f"{vector} {k.pick(*'/%')}= {vector} >> 3 | 1;\n",
        f"{vector}[{index(k, varying(context), length)}] = {scalar};\n",
        f"{vector} = __builtin_shufflevector({vector}, {vector} + 1, {order});\n",
        f"{vector} = __builtin_bit_cast({kind}, __builtin_bit_cast({other}, {vector}) + 77);\n",
        f"{vector} = {vector} > {scalar} ? {vector} >> 1 : ~{vector};\n",
        f"{vector} = __builtin_elementwise_{k.pick('min', 'max', 'add_sat')}({vector}, {vector} * 3);\n",
        f"if ({k.condition(context)}) {vector} = {vector} * {vector};\n",
        f"{vector} = __builtin_convertvector(__builtin_convertvector({vector} & 63, lanes_of<float, {length}>) * 2, {kind});\n",
    ]
    text = f"{kind} {vector};\nstd::memcpy(&{vector}, a.bytes + {start} * {size}, {size});\n"
    text += "".join(map(piece, k.random.sample(steps, k.number(1, 3))))
    layout = layout_of(k)
    if layout.form.endswith("+ {}") and size <= layout.count * SIZES[layout.type]:
        text += piece(f"std::memcpy(&out[{layout.form.format(0)}], &{vector}, {size});\n")
    result = k.pick(
        f"{vector}[{k.value(context)} % {length}]", f"__builtin_reduce_{k.pick('add', 'xor', 'max')}({vector})"
    )
    return "{\n" + text + k.absorb(as_value(name, result)) + "}\n"
