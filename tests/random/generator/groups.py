"""Local memory, barriers and group functions. Each is placed only where all work-items of its group arrive."""

from dataclasses import replace

from .draft import STATEMENTS, Context, Draft, Level, makes
from .indices import index, varying
from .launches import MOST_GROUP_ITEMS
from .memory import as_value, element_type, from_value
from .pieces import piece

BARRIER = "sycl::group_barrier(g);\n"


def use_local_memory(k: Draft) -> str:
    """Defines `local`, and returns the type of its tile."""

    def define() -> str:
        name = element_type(k)
        # A GPU cannot declare more than 48 KiB, and takes larger variables from the launch.
        ballast = "u8 ballast[49152];\n" * k.chance(0.04)
        cells = "".join(f"{each} of_{each}[32];\n" for each in ("u32", "s32", "u64", "s64", "float", "double"))
        k.globals["local_data"] = (
            f"struct local_data {{\n{ballast}{name} tile[{2 * MOST_GROUP_ITEMS}];\n"
            f"u32 counts[{MOST_GROUP_ITEMS}];\nu32 news;\n{cells}}};\n"
        )
        if ballast or k.chance(0.5):
            k.locals["local"] = "local_data& local = local_object<local_data>(g);\n"
        return name

    return k.once("tile", define)


def between(k: Draft, context: Context) -> str:
    """Sometimes makes a statement to put between two steps, so that their values must stay live across it."""
    return k.statement(context.sealed()) if k.may_nest(context) and k.chance(0.4) else ""


def team(k: Draft, context: Context) -> tuple[str, str, str, Level] | None:
    """Picks a group whose work-items all reach this point. Returns its name, size, local id and level."""
    teams = []
    if context.level == Level.GROUP and k.features & {"group_functions", "local_memory"}:
        teams.append(("g", "items", "me", Level.GROUP))
    if context.level <= Level.SUB_GROUP and "sub_groups" in k.features:
        teams.append(("sg", "lanes", "lane", Level.SUB_GROUP))
    if teams and context.level == Level.SUB_GROUP:
        k.traits.add("parts_sub_groups")
    return k.pick(*teams) if teams else None


def keep(k: Draft, level: Level, value: str) -> str:
    """Mixes the value into a variable. One that is uniform over a group may later decide that group's branches."""
    if level == Level.GROUP and k.chance(0.5):
        return f"of_group += {value};\n"
    return f"of_sub_group += {value};\n" if level == Level.SUB_GROUP and k.chance(0.5) else k.absorb(value)


@makes(STATEMENTS, "local_memory", 2)
def barrier(k: Draft, context: Context) -> str | None:
    if context.level != Level.GROUP:
        return None
    return k.pick(BARRIER, BARRIER, BARRIER, "sycl::group_barrier(g, in_device);\n")


@makes(STATEMENTS, "local_memory", 5)
def exchange(k: Draft, context: Context) -> str | None:
    if (chosen := team(k, context)) is None:
        return None
    (group, size, place, _), name, stride = chosen, use_local_memory(k), k.pick(1, 1, 2)
    tile = k.pick("local.tile", "local.tile", "local.tile", f"static_cast<volatile {name}*>(local.tile)")
    wait = f"sycl::group_barrier({group});\n"
    # Each sub-group keeps to its own part of the tile, whatever the stride.
    start = "" if group == "g" else "(me - lane) * 2 + "
    own = k.pick(place, place, f"({size} - 1 - {place})")
    source = k.pick(f"{index(k, varying(context), 1024)} % {size}", f"({place} + 1) % {size}", place, "0")
    store = f"{tile}[{start}{own} * {stride}] = {from_value(name, k.value(context))};\n"
    first = BARRIER if group == "g" and "sub_groups" in k.features else ""
    return first + store + wait + k.absorb(as_value(name, f"{tile}[{start}{source} * {stride}]")) + wait


@makes(STATEMENTS, "local_memory", 1.5)
def tree_reduction(k: Draft, context: Context) -> str | None:
    if context.level != Level.GROUP:
        return None
    step = "if (me < reach && me + reach < items) local.tile[me] = std::max(local.tile[me], local.tile[me + reach]);\n"
    name = use_local_memory(k)
    return (
        f"{BARRIER}local.tile[me] = {from_value(name, k.value(context))};\n{BARRIER}"
        f"for (u32 reach = {MOST_GROUP_ITEMS // 2}; reach != 0; reach /= 2) {{\n{step}{BARRIER}}}\n"
        f"{keep(k, Level.GROUP, as_value(name, 'local.tile[0]'))}{BARRIER}"
    )


@makes(STATEMENTS, "group_functions", 5)
@makes(STATEMENTS, "sub_groups", 3)
def group_function(k: Draft, context: Context) -> str | None:
    if (chosen := team(k, context)) is None:
        return None
    group, size, _, level = chosen
    name = k.pick("u32", "u32", "s32", "u64", "float", "u8", "least", "tally", "colour")
    if name in ("least", "tally", "colour"):
        given, operation = f"{name}::of({k.value(context)}, {k.value(context)})", f"sycl::plus<{name}>()"
        start, result = f"{name}::identity()", "{}.digest()"
    else:
        # Sums of these are exact, and cannot overflow.
        given = (
            f"{name}(s16({k.value(context)}))"
            if name in ("s32", "float")
            else f"{name}({from_value(name, k.value(context))})"
        )
        operation = (
            f"sycl::{k.pick('plus', 'plus', 'minimum', 'maximum', 'plus' if name == 'float' else 'bit_xor')}<{name}>()"
        )
        start, result = f"{name}(3)", as_value(name, "{}")
    match k.pick("reduce", "reduce", "inclusive", "exclusive", "broadcast", "vote"):
        case "reduce":
            return keep(k, level, result.format(f"sycl::reduce_over_group({group}, {given}, {operation})"))
        case "inclusive":
            return k.absorb(result.format(f"sycl::inclusive_scan_over_group({group}, {given}, {operation})"))
        case "exclusive":
            return k.absorb(result.format(f"sycl::exclusive_scan_over_group({group}, {given}, {start}, {operation})"))
        case "broadcast":
            source = k.pick("", f", u32({k.value(context, level)} % {size})")
            return keep(k, level, result.format(f"sycl::group_broadcast({group}, {given}{source})"))
        case _:
            return keep(k, level, f"sycl::{k.pick('any', 'all', 'none')}_of_group({group}, {k.condition(context)})")


@makes(STATEMENTS, "sub_groups", 5)
def shuffle(k: Draft, context: Context) -> str | None:
    if context.level > Level.SUB_GROUP:
        return None
    if context.level == Level.SUB_GROUP:
        k.traits.add("parts_sub_groups")
    if k.chance(0.25):
        return keep(k, Level.SUB_GROUP, f"ballot(sg, {k.condition(context)})")
    name, got = k.pick("u32", "u32", "u64", "float", "double", "u16"), k.fresh("got")
    given = f"{name}({from_value(name, k.value(context))})"
    distance = k.pick("1", "2", "3", "4", "8", "a.u[3]")
    source = f"{index(k, replace(varying(context), level=k.pick(Level.ITEM, Level.GROUP)), 256)} % lanes"
    function, operand, valid = k.pick(
        ("select_from_group", source, "true"),
        ("select_from_group", f"lane ^ {distance}", f"(lane ^ {distance}) < lanes"),
        ("select_from_group", f"u32(lane) + {distance}", f"lane + {distance} < lanes"),
        ("select_from_group", f"u32(lane) - {distance}", f"lane >= {distance}"),
        ("shift_group_left", distance, f"lane + {distance} < lanes"),
        ("shift_group_right", distance, f"lane >= {distance}"),
        ("permute_group_by_xor", distance, f"(lane ^ {distance}) < lanes"),
    )
    use = piece(f"if ({valid}) {k.absorb(as_value(name, got))}")
    return f"{{\nconst {name} {got} = sycl::{function}(sg, {given}, {operand});\n{between(k, context)}{use}}}\n"
