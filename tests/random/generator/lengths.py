"""Code that is long enough for the compiler to treat it specially, so as to keep the build short."""

from .draft import STATEMENTS, Context, Draft, makes
from .pieces import piece


@makes(STATEMENTS, "long_code", 8)
def long_run(k: Draft, _: Context) -> str | None:
    """Lies among the other statements, so that the cuts between pieces fall within their branches and loops."""
    if k.count("long runs") > 0:
        return None
    name = k.variable()
    return piece("".join(f"{name} = ({name} ^ v{step % 3} >> 3) * 5 ^ {step + 1};\n" for step in range(1550)))


@makes(STATEMENTS, "long_loops", 6)
def long_unrolled_loops(k: Draft, _: Context) -> str | None:
    if k.count("long loops") > 0:
        return None
    name, length = k.variable(), 90
    pragma = k.pick("unroll", f"unroll {length}", "clang loop unroll(full)")
    loop = f'_Pragma("{pragma}") for (int copy = 0; copy < {length}; ++copy)'
    fill = f"{loop} held[copy] = a.in[i % 999 + copy] * 3 ^ v0;\n"
    return f"{{\nu32 held[{length}];\n{fill}{loop} {name} = ({name} ^ held[{length - 1} - copy]) * 3;\n}}\n"
