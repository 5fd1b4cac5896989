"""A random structure for each kernel, with bit-fields, arrays and unions. It has no padding, which copies may change."""

from dataclasses import dataclass, replace

from .draft import CONDITIONS, RECURRENCES, STATEMENTS, VALUES, Context, Draft, Level, makes
from .indices import INPUT_BYTES, index, varying
from .memory import SIZES, as_value, element_type, from_value, leader, mixed_value
from .pieces import piece


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    length: int = 0  # The number of elements, if the field is an array.


@dataclass(frozen=True)
class Record:
    fields: list[Field]
    size: int


def bit_fields(k: Draft, size: int, name: str) -> tuple[str, list[Field]]:
    cuts = [0, *sorted(k.random.sample(range(1, 8 * size), k.number(0, 2))), 8 * size]
    kind = "u64" if size > 4 else k.pick("u", "s") + str(8 * size if size < 3 else 32)
    fields = [Field(k.fresh(name), kind) for _ in cuts[1:]]
    return "".join(f"{kind} {each.name} : {end - start};\n" for each, start, end in zip(fields, cuts, cuts[1:])), fields


def define_record(k: Draft) -> Record:
    packed, usual = k.chance(0.25), element_type(k)
    text, size, alignment = "", 0, 1
    fields: list[Field] = []

    def align(to: int) -> None:
        nonlocal text, size, alignment
        if not packed:
            alignment = max(alignment, to)
            if gap := -size % to:
                text += f"u8 {k.fresh('gap')}[{gap}];\n"
                size += gap

    for _ in range(k.number(2, 4)):
        if k.chance(0.25):
            width = k.pick(1, 2, 3, 3, 5, 6, 7) if packed else k.pick(1, 2, 4, 8)
            align(width)
            declarations, added = bit_fields(k, width, "part")
            text, fields, size = text + declarations, fields + added, size + width
        else:
            member = Field(k.fresh("field"), usual if k.chance(0.6) else element_type(k), k.pick(0, 0, 0, 0, 2, 3))
            align(SIZES[member.type])
            text += f"{member.type} {member.name}{f'[{member.length}]' if member.length else ''};\n"
            fields.append(member)
            size += SIZES[member.type] * (member.length or 1)
    align(alignment)
    attribute = "[[gnu::packed]] " * packed
    k.globals["record"] = f"struct {attribute}record {{\n{text}}};\nstatic_assert(sizeof(record) == {size});\n"
    k.locals["own"] = (
        f"record* const own = static_cast<record*>(a.records) + {k.pick('i', 'i', 's32(i)', '(n - 1 - i)')};\n"
    )
    return Record(fields, size)


def record_of(k: Draft) -> Record:
    return k.once("record", lambda: define_record(k))


def member(k: Draft, context: Context, pointer: str) -> tuple[str, str]:
    """The type and the text of one of a record's numbers."""
    chosen = k.pick(*record_of(k).fields)
    if not chosen.length:
        return chosen.type, f"{pointer}->{chosen.name}"
    place = index(k, replace(context, depth=2), chosen.length, 2) if k.chance(0.3) else k.number(0, chosen.length - 1)
    return chosen.type, f"{pointer}->{chosen.name}[{place}]"


def input_record(k: Draft, context: Context) -> str:
    return f"(reinterpret_cast<const record*>(a.bytes) + {index(k, context, INPUT_BYTES // record_of(k).size)})"


def assign_members(k: Draft, context: Context, pointer: str, count: int) -> str:
    text = ""
    for _ in range(count):
        name, place = member(k, varying(context), pointer)
        value = mixed_value(k, context)
        if k.chance(0.4):
            value = f"({as_value(name, place)} * 3 + {value})"
        text += piece(f"{place} = {from_value(name, value)};\n")
    return text


@makes(VALUES, "records", 5)
def member_value(k: Draft, context: Context) -> str | None:
    if context.level == Level.ITEM and k.chance(0.75):
        return as_value(*member(k, context, "own"))
    return as_value(*member(k, context, input_record(k, context))) if context.depth < 2 else None


@makes(CONDITIONS, "records", 4)
def member_condition(k: Draft, context: Context) -> str | None:
    loaded = member_value(k, context)
    return loaded and f"(({loaded} & {k.pick(1, 2, 4, 6)}) != 0)"


@makes(STATEMENTS, "records", 5)
def member_stores(k: Draft, context: Context) -> str:
    return assign_members(k, context, "own", k.pick(1, 1, 2, 3))


@makes(RECURRENCES, "records", 4)
def member_recurrence(k: Draft, context: Context) -> str:
    name, place = member(k, varying(context), "own")
    return f"{place} = {from_value(name, f'({as_value(name, place)} * 3 + {k.variable()})')};\n"


@makes(STATEMENTS, "records", 1.5)
def record_copy(k: Draft, context: Context) -> str:
    source, copy = input_record(k, varying(context)), k.fresh("copy")
    changes = assign_members(k, context, f"(&{copy})", k.number(0, 2))
    return k.pick(
        f"*own = *{source};\n", "*own = {};\n", f"{{\nrecord {copy} = *{source};\n{changes}*own = {copy};\n}}\n"
    )


@makes(STATEMENTS, "records", 1)
def leader_record(k: Draft, context: Context) -> str | None:
    if "leaders" in k.features:
        return None
    test, number = leader(k)
    record_of(k)
    k.locals["led"] = f"record* const led = static_cast<record*>(a.shared) + {number};\n"
    return f"if ({test}) {{\n{assign_members(k, context, 'led', k.number(2, 3))}}}\n"


@makes(STATEMENTS, "unions", 4)
def tagged_union(k: Draft, context: Context) -> str:
    """Reads only the member that was written, or else bytes that all of them cover."""
    name, first, second = k.fresh("either"), element_type(k), element_type(k)
    text = (
        f"union {{\n{first} first;\n{second} second[2];\n}} {name};\nconst bool {name}_tag = {k.condition(context)};\n"
    )
    text += f"if ({name}_tag) {name}.first = {from_value(first, k.value(context))};\n"
    text += f"else {name}.second[0] = {name}.second[1] = {from_value(second, k.value(context))};\n"
    if k.may_nest(context):
        text += k.statement(context.sealed())
    chosen = as_value(second, f"{name}.second[{k.value(context)} & 1]")
    text += piece(k.absorb(f"({name}_tag ? {as_value(first, f'{name}.first')} : {chosen})"))
    text += piece(k.absorb(f"fold(read<u64, {min(SIZES[first], 2 * SIZES[second])}>(&{name}))"))
    return "{\n" + text + "}\n"
