"""A file's fingerprints: what is kept of its code, so that a copy can be found without reading it again.

Any run of `GRAM + WINDOW - 1` canonical tokens that two files share gives both a fingerprint, and no
run shorter than `GRAM` does (Schleimer, Wilkerson and Aiken, "Winnowing", 2003).
"""

from dataclasses import dataclass, field
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from firsthand.errors import InputError

PRINTS_VERSION = 3
"""Prints of different versions cannot be compared. It rises whenever a file's prints would change."""

GRAM = 16
WINDOW = 8
NAME, STRING, NUMBER = 1, 2, 3
"""The shapes of tokens whose spelling a copier can change freely."""

Hashes = NDArray[np.uint64]
Numbers = NDArray[np.int32]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@dataclass(frozen=True, slots=True)
class Skip:
    """Why a file was not compared: binary, huge, minified or not code."""

    reason: str


@dataclass(frozen=True, slots=True)
class FunctionOutline:
    """A function or method among a file's tokens. One nested in it is part of it."""

    name: str
    lines: tuple[int, int]
    start: int  # its tokens are [start:stop]
    stop: int


@dataclass(frozen=True, slots=True, eq=False)
class CodeTokens:
    """A file without its comments, imports and layout. The arrays are parallel."""

    language: str
    shape: NDArray[np.uint32]  # one value for every name, one for every string, one for every number
    spelling: NDArray[np.uint32]
    line: Numbers
    functions: tuple[FunctionOutline, ...] = ()
    notices: tuple[str, ...] = ()
    mark: str = ""  # as in Prints
    licence: str = ""


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    lines: tuple[int, int]  # from 1, both ends included
    start: int  # the fingerprints wholly inside it are [start:stop]
    stop: int
    tokens: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Prints:
    """One file's fingerprints in the order of its text. The arrays are parallel."""

    language: str
    tokens: int
    hash: Hashes  # of `GRAM` canonical tokens
    first: Numbers  # the lines of the first and last of those tokens
    last: Numbers
    at: Numbers  # the place of the first among the file's tokens
    spelled: NDArray[np.uint32] = field(repr=False)  # a hash of the same tokens, names and literals kept
    functions: tuple[Function, ...] = ()
    notices: tuple[str, ...] = ()  # the copyright lines of its comments
    mark: str = ""  # "generated" or "minified", where only its name or opening comment says so
    licence: str = ""  # its SPDX-License-Identifier, as written

    def to_bytes(self) -> bytes:
        arrays = [getattr(self, name).astype(kind).tobytes() for name, kind in _STORED.items()]
        functions = [(f.name, f.lines, f.start, f.stop, f.tokens) for f in self.functions]
        said = self.notices, self.mark, self.licence
        return msgspec.msgpack.encode((PRINTS_VERSION, self.language, self.tokens, arrays, functions, *said))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            version, *fields = msgspec.msgpack.decode(data)
            if version != PRINTS_VERSION:
                raise ValueError(f"they are of version {version}, not {PRINTS_VERSION}")
            language, tokens, stored, functions, notices, mark, licence = fields
            arrays = map(np.frombuffer, stored, _STORED.values())
            return cls(
                language=language,
                tokens=tokens,
                functions=tuple(Function(name, tuple(lines), *rest) for name, lines, *rest in functions),
                notices=tuple(notices),
                mark=mark,
                licence=licence,
                **dict(zip(_STORED, arrays, strict=True)),
            )
        except (ValueError, TypeError) as error:
            raise InputError(f"stored fingerprints cannot be read: {error}") from error

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prints) and self.to_bytes() == other.to_bytes()


_STORED = {"hash": "<u8", "first": "<i4", "last": "<i4", "at": "<i4", "spelled": "<u4"}


def fingerprint(tokens: CodeTokens, gram: int = GRAM, window: int = WINDOW) -> Prints:
    hashes = grams(tokens.shape, gram)
    at = winnow(hashes, window)
    starts = np.searchsorted(at, [f.start for f in tokens.functions]).tolist()
    stops = np.searchsorted(at, [f.stop - gram + 1 for f in tokens.functions]).tolist()
    return Prints(
        language=tokens.language,
        tokens=len(tokens.shape),
        hash=hashes[at],
        first=tokens.line[at],
        last=tokens.line[at + gram - 1],
        at=at,
        spelled=grams(tokens.spelling, gram)[at].astype(np.uint32),
        functions=tuple(
            Function(f.name, f.lines, start, max(start, stop), f.stop - f.start)
            for f, start, stop in zip(tokens.functions, starts, stops, strict=True)
        ),
        notices=tokens.notices,
        mark=tokens.mark,
        licence=tokens.licence,
    )


def grams(values: NDArray[np.uint32], length: int) -> Hashes:
    """A hash of each run of `length` values. Runs double in length, so the work grows with its logarithm."""
    hashes, covered = values.astype(np.uint64), 1
    while covered < length:
        step = min(covered, length - covered)
        hashes = (hashes[:-step] * _ODD + hashes[step:]) * _ODD
        hashes ^= hashes >> _HALF
        covered += step
    return hashes


def winnow(hashes: Hashes, window: int) -> Numbers:
    """The places of the least hash of every window. Fewer hashes than that are one window."""
    window = min(window, len(hashes))
    if not window:
        return np.empty(0, np.int32)
    shape = (len(hashes) - window + 1, window)
    windows = np.lib.stride_tricks.as_strided(hashes, shape, hashes.strides * 2, writeable=False)
    chosen = np.zeros(len(hashes), np.bool_)
    chosen[windows.argmin(axis=1) + np.arange(len(windows))] = True
    return np.flatnonzero(chosen).astype(np.int32)
