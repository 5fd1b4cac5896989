"""Draws a few features from a seed, and puts a kernel together from them."""

import re
from dataclasses import dataclass, replace
from random import Random

from . import (  # noqa: F401
    arguments,
    atomics,
    control,
    groups,
    indices,
    integers,
    lengths,
    memory,
    private,
    reals,
    records,
    retries,
    rows,
    sweeps,
)
from .draft import STATEMENTS, Context, Draft, Level, makes
from .hierarchy import hierarchical_body
from .launches import Launch
from .pieces import piece, plain

# The relative frequency of each feature. Importing the modules above registers the features' makers.
FEATURES = {
    "branches": 8, "loops": 7, "switches": 2.5, "jumps": 6, "cycles": 4, "returns": 3, "calls": 2,
    "stores": 4, "neighbours": 3, "leaders": 3, "records": 5, "unions": 1, "odd_widths": 4, "indices": 5,
    "pointers": 2, "tables": 1.5, "private_arrays": 3, "sweeps": 3, "columns": 1.5, "arguments": 3,
    "rows": 4,
    "divisions": 2, "wide_integers": 1.5, "integer_functions": 1.5, "dot_products": 0.7, "reports": 0.4,
    "reals": 2, "halves": 1, "maths": 2.5, "vectors": 2,
    "atomics": 2, "local_atomics": 2.5, "ordered_atomics": 1, "real_atomics": 1.5, "retries": 1.5,
    "local_memory": 2, "group_functions": 1, "sub_groups": 2, "parted_sub_groups": 0.7, "reduction": 0.4,
    "long_code": 0.2, "long_loops": 0.5,
}  # fmt: skip
HIERARCHICAL_PERIOD = 16  # One seed in so many is a hierarchical kernel, which has a generator of its own.
WAITING = {"local_atomics", "local_memory", "group_functions", "sub_groups"}


@dataclass(frozen=True)
class Kernel:
    seed: int
    draft: Draft
    body: str  # The kernel's text, with marks around the pieces that the reducer may replace.

    def reduced_to(self, body: str) -> "Kernel":
        return replace(self, body=body)

    def definitions(self) -> tuple[str, str]:
        """Returns the definitions that the body uses: those that go before the kernel, and those at its top."""
        used = set(re.findall(r"\w+", plain(self.body))) | ({"local_data"} if self.takes_accessor() else set())
        kept = []
        for table in (self.draft.locals, self.draft.globals):
            texts: list[str] = []
            for name, text in reversed(table.items()):
                if name in used:
                    texts.insert(0, text)
                    used |= set(re.findall(r"\w+", text))
            kept.append("".join(texts))
        return kept[1], kept[0]

    def takes_accessor(self) -> bool:
        return "local_data" in self.draft.globals and "local" not in self.draft.locals

    def reduced_type(self) -> str | None:
        return reduced_type(self.draft) if "reduction" in self.draft.features else None


def reduced_type(k: Draft) -> str:
    return k.once("reduced type", lambda: k.pick("least", "least", "tally", "colour"))


@makes(STATEMENTS, "reduction", 2)
def contribution(k: Draft, context: Context) -> str:
    return f"total.combine({reduced_type(k)}::of({k.value(context)}, {k.value(context)}));\n"


def positions(launch: Launch) -> dict[str, str]:
    """The expressions by which a work-item can query its ids and ranges in this kind of launch."""
    if launch.kind == "single_task":
        return {"i": "0", "n": "1", "x0": "0", "size0": "1"}
    getters = {"x": "get_id", "size": "get_range"}
    names = {"i": "it.get_linear_id()"}
    if launch.has_groups:
        getters = {"x": "get_global_id", "size": "get_global_range", "me": "get_local_id", "items": "get_local_range"}
        getters |= {"group": "get_group", "groups": "get_group_range"}
        names = {
            "i": "it.get_global_linear_id()",
            "me": "it.get_local_linear_id()",
            "group": "it.get_group_linear_id()",
        }
        names |= {"items": "g.get_local_linear_range()", "lane": "sg.get_local_linear_id()"}
        names |= {"lanes": "sg.get_local_linear_range()", "sub_group": "sg.get_group_linear_id()"}
        names |= {"sub_groups": "sg.get_group_linear_range()"}
    axes = range(launch.dimensions)
    names |= {f"{name}{axis}": f"it.{getter}({axis})" for name, getter in getters.items() for axis in axes}
    return names | {"n": " * ".join(f"size{axis}" for axis in axes)}


def start_draft(seed: int, exact_reals: bool) -> Draft:
    random = Random(seed)
    features = set(random.choices(list(FEATURES), list(FEATURES.values()), k=random.randint(2, 4)))
    if not exact_reals and random.random() < 0.3:
        features.add("maths")
    if "cycles" in features:
        features.add(random.choice(("records", "records", "stores")))
    if "parted_sub_groups" in features:
        features |= {"sub_groups", "branches"}
    if "long_code" in features and random.random() < 0.5:
        features.add("sub_groups")
    kind = random.choices(("nd_range", "range", "single_task"), (12, 20, 1))[0]
    if features & WAITING or "columns" in features:
        kind = "nd_range"
    if kind == "single_task":
        features.discard("reduction")
    launch = Launch(random, kind, features)
    k = Draft(random, features, launch, exact_reals, budget=random.randint(2, 5))
    k.traits |= {"waits"} if features & WAITING else set()
    k.locals = {"g": "const auto g = it.get_group();\n", "sg": "const auto sg = it.get_sub_group();\n"}
    k.locals |= {name: f"const u64 {name} = {text};\n" for name, text in positions(launch).items()}
    starts = {"v0": "a.in[i]", "v1": k.pick("i", "i * 0x9e3779b1", "a.u[0]"), "v2": k.pick("1", "a.u[1]")}
    starts |= {"of_group": k.pick("a.u[0]", "a.in[group]") if launch.has_groups else "a.u[0]", "of_sub_group": "a.u[1]"}
    k.locals |= {name: f"u32 {name} = {text};\n" for name, text in starts.items()}
    return k


def generate(seed: int, exact_reals: bool) -> Kernel:
    if seed % HIERARCHICAL_PERIOD == HIERARCHICAL_PERIOD - 1:
        random, features = Random(seed), {"hierarchy"}
        k = Draft(random, features, Launch(random, "hierarchical", features), exact_reals, random.randint(2, 8))
        return Kernel(seed, k, hierarchical_body(k))
    k = start_draft(seed, exact_reals)
    # Work-items that wait for each other may leave only together.
    context = Context(returns=Level.GROUP if "waits" in k.traits else Level.ITEM)
    if "waits" not in k.traits:
        context = replace(context, level=k.pick(Level.GROUP, Level.ITEM) if "returns" not in k.features else Level.ITEM)
    body = ""
    while k.budget > 0:
        body += k.statement(context)
    if k.setup:
        body = "".join(k.setup) + groups.BARRIER + body + groups.BARRIER
    if "sub_groups" in k.features:
        k.traits.add("sees_sub_groups")
        body = "if (i == 0) a.cells->sub_group_width = sg.get_max_local_range()[0];\n" + body
    if "waits" in k.traits and "returns" in k.features and "local_atomics" not in k.features:
        body += k.block(Context(level=Level.ITEM, returns=Level.ITEM))
    if "reduction" in k.features:
        body += piece(f"total.combine({reduced_type(k)}::of(v0, i));\n")
    shown = [name for name in ("v0", "v1", "v2", "of_group", "of_sub_group") if name in body + "".join(k.teardown)]
    result = "".join(piece(f" + {name} * {2 * place + 1}") for place, name in enumerate(shown))
    return Kernel(seed, k, body + "".join(k.teardown) + piece(f"a.results[i] = 0{result};\n"))
