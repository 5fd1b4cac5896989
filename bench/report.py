"""Results as a table and as JSON."""

import json
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

HEADING = f"{'':22}{'Falx':>12}{'peer':>12}{'':8}{'ratio':>7}"


@dataclass
class Row:
    device: str
    group: str
    name: str
    unit: str
    falx: float | None
    """Falx's value, or None if the program failed or its result was wrong. The same goes for `peer`."""
    peer_name: str | None = None
    peer: float | None = None

    @property
    def ratio(self) -> float | None:
        """Above 1 where Falx is better."""
        if not (self.falx and self.peer):
            return None
        return self.falx / self.peer if self.unit == "speed-up" else self.peer / self.falx

    @property
    def failed(self) -> bool:
        return self.falx is None or (self.peer_name is not None and self.peer is None)

    def __str__(self) -> str:
        peer = f"{show(self.peer, self.unit):>12} {self.peer_name:7}" if self.peer_name else ""
        return f"{self.name:22}{show(self.falx, self.unit):>12}{peer}" + (f"{self.ratio:7.2f}" if self.ratio else "")


def show(value: float | None, unit: str) -> str:
    if value is None:
        return "WRONG"
    if unit == "B":
        return f"{value / 1e6:.1f} MB"
    if unit != "s":
        return f"{value:.2f} x"
    scale, name = next(
        each for each in [(1, "s"), (1e3, "ms"), (1e6, "us"), (1e9, "ns")] if value * each[0] >= 1 or each[1] == "ns"
    )
    return f"{value * scale:.4g} {name}"


def kernel_summary(rows: list[Row]) -> str:
    ratios = {row.name: row.ratio for row in rows if row.group == "kernels" and row.ratio}
    if not ratios:
        return ""
    lowest = min(ratios, key=ratios.__getitem__)
    mean, median = statistics.geometric_mean(ratios.values()), statistics.median(ratios.values())
    return f"{len(ratios)} kernels: geometric mean {mean:.2f}, median {median:.2f}, lowest {ratios[lowest]:.2f} ({lowest})\n"


def write_json(path: Path, hardware: dict[str, str], rows: list[Row]) -> None:
    results = [asdict(row) | {"ratio": row.ratio} for row in rows]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": 1, "hardware": hardware, "results": results}, indent=1) + "\n")
