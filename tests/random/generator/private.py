"""A private array that stays in memory, since its indices are not constant."""

from dataclasses import replace

from .draft import STATEMENTS, VALUES, Context, Draft, Level, makes
from .indices import INPUT_BYTES, index, varying
from .memory import SIZES, as_value, element_type, from_value
from .pieces import piece


def array_of(k: Draft) -> tuple[str, int]:
    def choose() -> tuple[str, int]:
        name, length = element_type(k), k.pick(3, 4, 5, 8, 8, 16, 21, 40)
        start = k.pick("{}", "{1, 2, 3}", f"{{{name}(i), {name}(a.u[2])}}")
        k.locals["mine"] = f"{name} mine[{length}] = {start};\n"
        k.locals["spare"] = f"{name} spare[{length}] = {{}};\n"
        k.teardown.append(piece(k.absorb(as_value(name, f"mine[(i + a.u[2]) % {length}]"))))
        return name, length

    return k.once("private array", choose)


def element(k: Draft, context: Context) -> str:
    level = k.pick(Level.ITEM, Level.GROUP)
    return f"mine[{index(k, replace(context, level=level, depth=2), array_of(k)[1], 1)}]"


@makes(VALUES, "private_arrays", 3)
def private_load(k: Draft, context: Context) -> str | None:
    return as_value(array_of(k)[0], element(k, context)) if context.level == Level.ITEM else None


@makes(STATEMENTS, "private_arrays", 4)
def private_store(k: Draft, context: Context) -> str:
    return f"{element(k, context)} = {from_value(array_of(k)[0], k.value(context))};\n"


@makes(STATEMENTS, "private_arrays", 3)
def private_transfer(k: Draft, context: Context) -> str:
    name, length = array_of(k)
    count = k.number(1, length - 1)
    size = k.pick(str(count * SIZES[name]), f"{k.value(context)} % {count + 1} * {SIZES[name]}")
    start, other = (index(k, varying(context), length - count + 1, 1) for _ in range(2))
    source = f"a.bytes + {index(k, varying(context), INPUT_BYTES // 8 - length)} * {k.pick(1, 4, 8)}"
    return k.pick(
        f"std::memset(mine + {start}, {k.pick('0', f'u8({k.value(context)})')}, {size});\n",
        f"std::memcpy(mine + {start}, {source}, {size});\n",
        f"std::memcpy(mine, {source}, sizeof mine);\n",
        f"std::memmove(mine + {start}, mine + {other}, {size});\n",
        f"std::memcpy(spare, mine, sizeof mine);\nstd::memcpy(mine + {start}, spare + {other}, {size});\n",
        k.absorb(f"fold(read<u64, {min(k.pick(3, 4, 8), count * SIZES[name])}>(mine + {start}))"),
        f"write<{min(k.pick(3, 4, 8), count * SIZES[name])}>(mine + {start}, {from_value('u64', k.value(context))});\n",
    )


@makes(STATEMENTS, "private_arrays", 3)
def private_triangle(k: Draft, _: Context) -> str:
    """Unrolling the inner loop leaves its signed index extended in two ways."""
    (name, length), row, column = array_of(k), k.fresh("row"), k.fresh("column")
    mixed = f"{as_value(name, f'mine[{column}]')} + a.in[{column} - {row} - 1]"
    inner = f"for (s32 {column} = {row} + 1; {column} < s32(a.u[0] % {length + 1}); ++{column})"
    outer = f"for (s32 {row} = 0; {row} < s32(a.u[1] % 6); ++{row})"
    return f"{outer}\n{inner} mine[{column}] = {from_value(name, mixed)};\n"


@makes(STATEMENTS, "private_arrays", 4)
def private_pointer(k: Draft, context: Context) -> str:
    (name, length), pointer = array_of(k), k.fresh("cursor")
    use = k.absorb(as_value(name, f"*{pointer}")) + piece(f"*{pointer} = {from_value(name, k.value(context))};\n")
    if k.chance(0.5):
        return (
            f"for ({name}* {pointer} = &{element(k, context)}; {pointer} < mine + {length}; ++{pointer}) {{\n{use}}}\n"
        )
    other = k.pick(element(k, context), element(k, context), "spare[1]")
    return f"{{\n{name}* {pointer} = {k.condition(context)} ? &{element(k, context)} : &{other};\n{use}}}\n"
