"""Draws scorelines, by dealing them from a shuffled deck for each match.

A scoreline is one 16-bit number, home goals * 256 + away goals.

- A match's deck holds its scorelines at evenly spaced quantiles. These start from a random offset,
  so a scoreline of probability p makes up exactly p of the deck on average, however small p is.
- The deck is shuffled once. Then, again and again, it is cut at random and dealt to the next
  seasons in order, which is a plain copy. The cuts alone make one season's matches independent, so
  each season has exactly the model's distribution.
- A deal is a Latin hypercube sample: it shows each match's results in their true proportions. So a
  tally is less noisy than one of independent seasons, unless it hangs on one very rare scoreline.

Quantiles also mean that nearby parameters give nearly the same seasons from the same seed.
"""

import numpy as np
from numpy.typing import NDArray

from ..models.jit import compiled, inlined
from .streams import random_fraction, random_word

Scorelines = NDArray[np.uint16]
Factors = NDArray[np.float32]
Places = NDArray[np.uint32]

# Its rounding adds as much noise to a match's share of home wins as 16,000 seasons would have.
_MOST_CARDS = 256
_LANES = 160  # Matches whose decks are made together, so that the arithmetic vectorises.


def encode(home_goals: NDArray[np.generic], away_goals: NDArray[np.generic]) -> Scorelines:
    return np.asarray(home_goals.astype(int) * 256 + away_goals.astype(int), np.uint16)


def decode(scorelines: Scorelines) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    return (scorelines >> 8).astype(np.int16), (scorelines & 255).astype(np.int16)


@compiled
def draw_scorelines(
    home: Factors,
    away: Factors,
    rows: NDArray[np.int64],
    stream: np.uint64,
    scorelines: Scorelines,
    middle: int = 0,
) -> None:
    """Fill `rows` of `scorelines` (match, season) from one draw's `Rates.factors`.

    The seasons before `middle` and those from it on are independent of each other.
    """
    for half, (first, end) in enumerate(((0, middle), (middle, scorelines.shape[1]))):
        if first == end:
            continue
        size = 1
        while size < min(end - first, _MOST_CARDS):
            size *= 2
        own = random_word(stream, half)
        order = _shuffled(size, random_word(own, len(scorelines)))
        deck, places = np.empty(2 * size, np.uint16), np.empty(size, np.uint32)
        for match, row in enumerate(rows):
            if match % _LANES == 0:
                cards = _cards(home, away, match, rows[match : match + _LANES], own, size)
            chance = random_word(own, row)
            _pick_up(cards.ravel()[match % _LANES :], order, random_word(chance, 1), places, deck)
            for start in range(first, end, size):
                cut = random_word(chance, 2 + start - first) & np.uint64(size - 1)
                for i in range(min(size, end - start)):
                    scorelines[np.uint64(row), np.uint64(start + i)] = deck[cut + np.uint64(i)]


@inlined
def _pick_up(
    cards: Scorelines, order: Places, word: np.uint64, places: Places, deck: Scorelines
) -> None:
    """One lane's cards, shuffled, and twice over so that a deal can start anywhere."""
    size = len(order)
    # An odd step turns the one shuffle into another, so that no two decks run in step.
    step, last = np.uint32(word | np.uint64(1)), np.uint32(size - 1)
    for i in range(size):
        places[i] = np.bitwise_and(np.multiply(order[i], step), last) * _LANES
    for i in range(size):
        deck[i] = cards[places[i]]
    for i in range(size):
        deck[np.uint64(size + i)] = deck[i]


@compiled
def _shuffled(size: int, stream: np.uint64) -> Places:
    order = np.zeros(size, np.uint32)
    for i in range(size):
        other = int(random_fraction(stream, i) * (i + 1))
        order[i] = order[other]
        order[other] = i
    return order


@compiled
def _cards(
    home: Factors, away: Factors, first: int, rows: NDArray[np.int64], stream: np.uint64, size: int
) -> Scorelines:
    """By card and lane: the decks of the matches from `first` on, still in order."""
    terms, lanes = len(home), len(rows)
    home_sums, away_sums = _running_sums(home, first, lanes), _running_sums(away, first, lanes)
    total, row_start, edge = np.zeros(lanes), np.empty(lanes), np.empty(lanes)
    for term in range(terms):
        for lane in range(lanes):
            total[lane] += home_sums[term, -1, lane] * away_sums[term, -1, lane]
    for lane in range(lanes):
        row_start[lane] = random_fraction(random_word(stream, rows[lane]), 0)
    weight = np.empty((terms, lanes))
    row_end = row_start.copy()

    # Each scoreline marks its first card only. One that gets no card is written over by the next.
    cards, filled = np.zeros((size + 1, _LANES), np.uint16), np.zeros(lanes, np.int32)
    for x in range(home.shape[1]):
        for term in range(terms):
            for lane in range(lanes):
                weight[term, lane] = home[term, x, np.uint64(first + lane)] * size / total[lane]
                row_end[lane] += weight[term, lane] * away_sums[term, -1, lane]
        for y in range(away.shape[1]):
            waiting = False
            for lane in range(lanes):
                waiting |= filled[lane] < np.int32(row_end[lane])
                edge[lane] = row_start[lane]
            if not waiting:
                break
            for term in range(terms):
                for lane in range(lanes):
                    edge[lane] += weight[term, lane] * away_sums[term, y, lane]
            for lane in range(lanes):
                cards[np.uint32(filled[lane]), lane] = x * 256 + y
            for lane in range(lanes):
                filled[lane] = max(filled[lane], np.int32(min(edge[lane], size)))
        for lane in range(lanes):
            row_start[lane] = row_end[lane]
    latest = np.zeros(_LANES, np.uint16)
    for card in range(size):
        for lane in range(_LANES):
            cards[card, lane] = latest[lane] = max(cards[card, lane], latest[lane])
    return cards


@compiled
def _running_sums(factors: Factors, first: int, lanes: int) -> NDArray[np.float64]:
    """By term, goals and lane: the sum of the factors up to those goals."""
    terms, width, _ = factors.shape
    sums = np.empty((terms, width, lanes))
    for term in range(terms):
        so_far = np.zeros(lanes)
        for goals in range(width):
            for lane in range(lanes):
                so_far[lane] += factors[term, goals, np.uint64(first + lane)]
                sums[term, goals, lane] = so_far[lane]
    return sums
