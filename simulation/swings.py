"""Counts how often a club finishes high enough after each outcome of a match."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..models.jit import compiled
from ..models.strengths import Indices
from .play import Block
from .scorelines import Scorelines
from .tally import Counts

_EVERY_RANK = 256
_WORDS_AT_ONCE = 255  # The most ones that a byte can add up.
_EVEN_BYTES, _ALL_SHORTS = np.uint64(0x00FF00FF00FF00FF), np.uint64(0x0001000100010001)


class Swings:
    """Give `add` to `play`. It follows pairs of a match and a club."""

    def __init__(self, matches: Indices, clubs: Indices, tops: Sequence[int]) -> None:
        self.matches, self.clubs = matches, clubs
        self._rows, self._row_of = np.unique(matches, return_inverse=True)
        self._tops = np.array([_EVERY_RANK, *tops], np.int64)
        # The first place along the outcomes is any outcome, and the first along the tops any rank.
        self._counts = np.zeros((len(matches), 3, 1 + len(tops)), np.int64)
        self._lock = threading.Lock()

    def add(self, block: Block) -> None:
        counts = _count(
            block.scorelines, block.tables.rank, self._rows, self._row_of, self.clubs, self._tops
        )
        with self._lock:
            self._counts += counts

    def counts(self) -> tuple[Counts, Counts]:
        """Seasons by (pair, outcome), and those with the club inside by (pair, outcome, top)."""
        every, home, drawn = self._counts.swapaxes(0, 1)
        by_outcome = np.stack([home, drawn, every - home - drawn], axis=1)
        return by_outcome[:, :, 0], by_outcome[:, :, 1:]


@compiled
def _count(
    scorelines: Scorelines,
    rank: NDArray[np.uint8],
    rows: Indices,
    row_of: Indices,
    clubs: Indices,
    tops: Indices,
) -> Counts:
    """A yes or no is a byte, so one AND and one addition of 64-bit words count eight seasons."""
    seasons = rank.shape[1]
    width = (seasons + 7) // 8 * 8
    ended = np.zeros((len(rows), 2, width), np.uint8)
    for i in range(len(rows)):
        row, home, drawn = scorelines[rows[i]], ended[i, 0], ended[i, 1]
        for season in range(seasons):
            x, y = np.uint8(row[season] >> 8), np.uint8(row[season])
            home[season], drawn[season] = x > y, x == y
    inside = np.zeros((len(rank), len(tops), width), np.uint8)
    for club in range(len(rank)):
        for line in range(len(tops)):
            flags, ranks, last = inside[club, line], rank[club], np.uint8(tops[line] - 1)
            for season in range(seasons):
                flags[season] = ranks[season] <= last

    counts = np.zeros((len(clubs), 3, len(tops)), np.int64)
    ended_words, inside_words = ended.view(np.uint64), inside.view(np.uint64)
    for pair in range(len(clubs)):
        match, club = row_of[pair], clubs[pair]
        for line in range(len(tops)):
            for first in range(0, width // 8, _WORDS_AT_ONCE):
                every = after_home = after_draw = np.uint64(0)
                end = min(first + _WORDS_AT_ONCE, width // 8)
                for word in range(np.uint64(first), np.uint64(end)):
                    bits = inside_words[club, line, word]
                    every += bits
                    after_home += bits & ended_words[match, 0, word]
                    after_draw += bits & ended_words[match, 1, word]
                counts[pair, 0, line] += _sum_of_bytes(every)
                counts[pair, 1, line] += _sum_of_bytes(after_home)
                counts[pair, 2, line] += _sum_of_bytes(after_draw)
    return counts


@compiled
def _sum_of_bytes(word: np.uint64) -> np.int64:
    shorts = (word & _EVEN_BYTES) + (word >> np.uint64(8) & _EVEN_BYTES)
    return np.int64(shorts * _ALL_SHORTS >> np.uint64(48))
