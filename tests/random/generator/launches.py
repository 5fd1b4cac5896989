"""How a kernel is launched: its kind, what it requires, and its shapes."""

from dataclasses import dataclass
from math import prod
from random import Random

MOST_GROUP_ITEMS = 256
MOST_GROUPS = 64
MOST_OFFSET = 40
ROWS = (1, 2, 3, 5, 7, 8, 11, 12, 16, 16, 17, 24, 31, 32, 32, 33, 40, 48, 64, 64, 65, 96, 100, 128, 256)


@dataclass(frozen=True)
class Shape:
    items: tuple[int, ...]
    local: tuple[int, ...]
    offset: tuple[int, ...]

    def text(self) -> str:
        padded = [
            (fill,) * (3 - len(sizes)) + sizes for fill, sizes in ((1, self.items), (1, self.local), (0, self.offset))
        ]
        return "{" + ", ".join("{" + ", ".join(map(str, sizes)) + "}" for sizes in padded) + "}"


class Launch:
    def __init__(self, random: Random, kind: str, features: set[str]) -> None:
        """The kind is "single_task", "range", "nd_range" or "hierarchical"."""
        self.kind = kind
        self.has_groups = kind in ("nd_range", "hierarchical")
        self.has_columns = "columns" in features
        self.dimensions = 1 if kind == "single_task" else 2 if self.has_columns else random.choice((1, 1, 1, 2, 2, 3))
        may_offset = self.has_groups or "reduction" not in features
        self.has_offset = may_offset and kind in ("range", "nd_range") and random.random() < 0.12
        may_require = self.has_groups and not self.has_columns
        self.group_size = self._required_group(random) if may_require and random.random() < 0.4 else None
        self.sub_group_size = random.choice((0, 0, 0, 0, 8, 16, 32, 32)) if "sub_groups" in features else 0
        self.shapes = [self._shape(random) for _ in range(3)]
        if kind == "range":
            # Add a long row, because only then does a GPU's thread run several work-items.
            row = (1,) * (self.dimensions - 1) + (random.randint(1024, 2600),)
            self.shapes.append(Shape(row, row, self.shapes[0].offset))
        elif self.has_groups and not self.group_size and random.random() < 0.05:
            # Add more than sixteen sizes of group, because the GPU's back end then stops specialising a kernel.
            while len({shape.local for shape in self.shapes}) < 19:
                self.shapes.append(self._shape(random))
        self.most_items = max(prod(shape.items) for shape in self.shapes)

    def _required_group(self, random: Random) -> tuple[int, ...]:
        """Favours rows that divide into whole vectors, because the CPU has separate code for those, with no mask."""
        return self._group(random, (16, 24, 32, 32, 48, 64, 128) if random.random() < 0.75 else ROWS)

    def _group(self, random: Random, rows: tuple[int, ...] = ROWS) -> tuple[int, ...]:
        while True:
            sizes = (*(random.choice((1, 2, 2, 3, 4, 5)) for _ in range(self.dimensions - 1)), random.choice(rows))
            if prod(sizes) <= (MOST_GROUP_ITEMS if random.random() < 0.3 else 128):
                return sizes

    def _shape(self, random: Random) -> Shape:
        if self.kind == "single_task":
            return Shape((1,), (1,), (0,))
        offset = tuple(random.choice((0, 1, 7, 32, MOST_OFFSET)) * self.has_offset for _ in range(self.dimensions))
        local = self.group_size or self._group(random)
        if self.has_columns and random.random() < 0.75:
            local = (random.choice((8, 24, 32, 32, 48, 64, 96, 128)), 1)
        while True:
            counts = [random.choice((1, 1, 2, 2, 3, 4)) for _ in local]
            if prod(counts) <= MOST_GROUPS and prod(counts) * prod(local) <= 400:
                items = tuple(count * size for count, size in zip(counts, local))
                return Shape(items, local if self.has_groups else items, offset)
