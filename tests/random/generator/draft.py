"""A kernel while it is being made, and the tables of ways to make its parts."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random
from typing import TypeVar

from .launches import Launch
from .pieces import piece

T = TypeVar("T")


class Level(IntEnum):
    """The largest set of work-items that is sure to agree on a value, or to take the same path."""

    GROUP = 0
    SUB_GROUP = 1
    ITEM = 2


@dataclass(frozen=True)
class Counter:
    name: str
    level: Level


@dataclass(frozen=True)
class Context:
    """What is known at one place in the kernel."""

    level: Level = Level.GROUP
    depth: int = 0
    counters: tuple[Counter, ...] = ()  # The counters of the enclosing loops.
    loop: Level | None = None  # The level at which the nearest loop may be left.
    returns: Level | None = None  # The level at which the kernel may be left.
    jumps: bool = False  # Labels and `goto` are allowed.

    def inside(self, level: Level) -> "Context":
        return replace(self, level=max(self.level, level), depth=self.depth + 1)

    def sealed(self) -> "Context":
        """A context that forbids jumps, for statements that must be entered at their start and left at their end."""
        return replace(self, depth=self.depth + 1, loop=None, returns=None, jumps=False)


# A maker generates one piece of a kernel, or returns None if it does not apply. For a value or a condition, the
# context's level says which work-items must agree on the result.
Maker = Callable[["Draft", Context], str | None]
Table = list[tuple[str, float, Maker]]
STATEMENTS: Table = []
VALUES: Table = []
CONDITIONS: Table = []
RECURRENCES: Table = []  # Short statements whose result shows how often they ran, and in what order.


def makes(table: Table, feature: str = "", weight: float = 1) -> Callable[[Maker], Maker]:
    """A decorator that adds a maker to a table. Only kernels that have drawn the feature use that maker."""

    def enter(maker: Maker) -> Maker:
        table.append((feature, weight, maker))
        return maker

    return enter


@dataclass
class Draft:
    random: Random
    features: set[str]
    launch: Launch
    exact_reals: bool  # The flags let no floating-point operation be fused or approximated.
    budget: int  # How many more statements it should get.
    traits: set[str] = field(default_factory=set)
    globals: dict[str, str] = field(default_factory=dict)  # Definitions before the kernel, by name.
    locals: dict[str, str] = field(default_factory=dict)  # Definitions at its top, where no goto can skip them.
    setup: list[str] = field(default_factory=list)  # What all work-items run first, before a barrier.
    teardown: list[str] = field(default_factory=list)  # What they run after the last barrier.
    choices: dict[str, object] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    def pick(self, *options: T) -> T:
        return self.random.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def number(self, least: int, most: int) -> int:
        return self.random.randint(least, most)

    def once(self, name: str, choose: Callable[[], T]) -> T:
        """Makes a choice at the first call with this name, and returns the same choice for the rest of the kernel."""
        if name not in self.choices:
            self.choices[name] = choose()
        return self.choices[name]  # type: ignore[return-value]

    def count(self, what: str) -> int:
        """Returns how many times it has already been called with this name."""
        self.counts[what] = self.counts.get(what, -1) + 1
        return self.counts[what]

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{self.count(prefix)}"

    def make(self, table: Table, context: Context) -> str:
        offered = [(weight, maker) for feature, weight, maker in table if not feature or feature in self.features]
        while True:
            _, maker = self.random.choices(offered, [weight for weight, _ in offered])[0]
            if (text := maker(self, context)) is not None:
                return text

    def value(self, context: Context, level: Level = Level.ITEM) -> str:
        """A u32 expression that has no side effects and needs no brackets. Some are more uniform than `level` asks."""
        if self.chance(0.15):
            level = Level.GROUP
        return piece(self.make(VALUES, replace(context, level=level, depth=0)), "1u")

    def operand(self, context: Context) -> str:
        """A value to use as an operand of another value or of a condition."""
        level = Level.GROUP if self.chance(0.2) else context.level
        return piece(self.make(VALUES, replace(context, level=level, depth=context.depth + 1)), "1u")

    def condition(self, context: Context, level: Level = Level.ITEM, depth: int = 1) -> str:
        return piece(self.make(CONDITIONS, replace(context, level=level, depth=depth)), "true")

    def variable(self) -> str:
        """The name of a variable that may be assigned any value."""
        return f"v{self.number(0, 2)}"

    def absorb(self, value: str) -> str:
        """A statement that mixes the value into a variable, so that a wrong value changes the kernel's results."""
        name = self.variable()
        return self.pick(f"{name} += {value};\n", f"{name} ^= {value};\n", f"{name} = {name} * 3 + {value};\n")

    def statement(self, context: Context) -> str:
        self.budget -= 1
        return piece(self.make(STATEMENTS, context))

    def recurrence(self, context: Context) -> str:
        return piece(self.make(RECURRENCES, context))

    def block(self, context: Context, most: int = 3) -> str:
        text = self.statement(context)
        for _ in range(self.number(0, most - 1)):
            if self.budget > 0:
                text += self.statement(context)
        return text

    def may_nest(self, context: Context) -> bool:
        return self.budget > 0 and context.depth < 4
