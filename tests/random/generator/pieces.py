"""Marks the pieces of a kernel's text that the reducer may replace, each with a stand-in that keeps the kernel valid."""

import re
from dataclasses import dataclass

OPEN, MIDDLE, CLOSE = "\x01", "\x02", "\x03"


def piece(text: str, stand_in: str = "") -> str:
    return f"{OPEN}{stand_in}{MIDDLE}{text}{CLOSE}"


def plain(marked: str) -> str:
    return re.sub(f"{OPEN}[^{MIDDLE}]*{MIDDLE}|{CLOSE}", "", marked)


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    stand_in: str


def spans(marked: str) -> list[Span]:
    """Lists the pieces, each one before the pieces nested inside it."""
    found, starts = [], []
    for at, letter in enumerate(marked):
        if letter == OPEN:
            starts.append(at)
        elif letter == CLOSE:
            start = starts.pop()
            found.append(Span(start, at + 1, marked[start + 1 : marked.index(MIDDLE, start)]))
    return sorted(found, key=lambda span: span.start)


def replaced(marked: str, span: Span) -> str:
    return marked[: span.start] + span.stand_in + marked[span.end :]
