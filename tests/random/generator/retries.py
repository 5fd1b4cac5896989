"""Loops that repeat until an atomic lets them end: lock-free updates, shared counters and locks."""

from .atomics import new_cell
from .draft import STATEMENTS, Context, Draft, makes


@makes(STATEMENTS, "retries", 6)
def compare_and_swap(k: Draft, context: Context) -> str | None:
    name = k.pick("u32", "u32", "u64", "float")
    if (cell := new_cell(k, name)) is None:
        return None
    swap, digest = f"cell.compare_exchange_{k.pick('weak', 'strong')}", "bits" if name == "float" else "fold"
    text = f"const {name} step = {k.value(context)} % 4 + 1;\nconst auto cell = {cell};\n{name} old = cell.load();\n"
    if k.chance(0.2):
        return f"{{\n{text}while (old < step * 1000 && !{swap}(old, step * 1000)) {{}}\n}}\n"
    text += k.pick(
        f"while (!{swap}(old, old + step)) {{}}\n",
        f"do old = cell.load();\nwhile (!{swap}(old, old + step));\n",
        f"while (!{swap}(old, old + step) && a.zero == 0) {{}}\n",
        f"{name} assumed;\ndo {{\nassumed = old;\ncell.compare_exchange_strong(old, old + step);\n}} while (old != assumed);\n",
    )
    return f"{{\n{text}a.digests[i] += mix({digest}(old + step)) - mix({digest}(old));\n}}\n"


@makes(STATEMENTS, "retries", 2)
def shared_counter(k: Draft, context: Context) -> str | None:
    """Draws from a counter until it gets a multiple of four. The set of drawn numbers is the same in any order."""
    if (cell := new_cell(k, "u32")) is None:
        return None
    drawn = k.fresh("drawn")
    return f"for (u32 {drawn}; ({drawn} = {cell}.fetch_add(1)) % 4 != 0;) a.digests[i] += mix({drawn});\n"


@makes(STATEMENTS, "retries", 2)
def critical_section(k: Draft, context: Context) -> str:
    """Takes a lock. This cannot deadlock: a work-item waits only for running ones, which never wait for it."""
    k.traits |= {"fences", "locks"}
    lock, tickets = (f"sycl::atomic_ref<u32, acq_rel, in_device>(a.cells->{name})" for name in ("lock", "tickets"))
    section = f"a.cells->locked += {k.value(context)};\n"
    if k.once("ticket lock", lambda: k.chance(0.3)):
        wait = f"const u32 turn = {tickets}.fetch_add(1);\nwhile ({lock}.load() != turn) {{}}\n"
        return f"{{\n{wait}{section}{lock}.store(turn + 1);\n}}\n"
    take = k.pick(f"{lock}.exchange(1) == 0", f"u32 open = 0; {lock}.compare_exchange_strong(open, 1)")
    return f"for (bool done = false; !done;) {{\nif ({take}) {{\n{section}{lock}.store(0);\ndone = true;\n}}\n}}\n"
