"""From scorelines to final tables: the one ranking for simulated seasons and real ones.

The leading steps of the ranking that are sums over a club's own matches are packed, as digits, into
one 32-bit key. A club's rank is then the number of larger keys in its group. Both loops run across
seasons, so they vectorise. Only clubs with equal keys go on to `tiebreakers`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..models.jit import compiled
from .rules import AGAINST, AWAY, DRAWN, FOR, HOME, LOST, OWN, WON, Rules, Schedule
from .scorelines import Scorelines
from .tiebreakers import break_ties

Ints = NDArray[np.int64]

_LANES = 160  # Seasons ranked together: their keys stay in the processor's first cache.
_RIVALS_AT_ONCE = 12


class Tables(NamedTuple):
    """By club and season."""

    points: NDArray[np.int32]
    rank: NDArray[np.uint8]  # Within the group, from 0.


def rank_seasons(
    scorelines: Scorelines, schedule: Schedule, rules: Rules, lots: np.uint64
) -> Tables:
    """Rank every column of `scorelines` (match, season). `lots` is the stream that draws lots."""
    home, away, _ = schedule
    points, rank, tied, packed = _rank_by_keys(scorelines, home, away, *rules)
    break_ties(scorelines, home, away, *rules, packed, tied, lots, points, rank)
    return Tables(points, rank)


@compiled
def _rank_by_keys(
    scorelines: Scorelines,
    home: Ints,
    away: Ints,
    scope: Ints,
    worth: Ints,
    given: NDArray[np.float64],
    group: Ints,
) -> tuple[NDArray[np.int32], NDArray[np.uint8], Ints, int]:
    """Points, ranks shared by equal keys, the seasons that have such, and the steps applied."""
    clubs, seasons = len(group), scorelines.shape[1]
    lowest, spans = _bounds(scorelines, home, away, worth, given)
    # The group leads the key, so that clubs of one group lie together, the first group on top.
    last_group = max(group)
    packed, points_shift, digits = _choose_digits(scope, spans, last_group + 1)
    weights = np.zeros((2, 5), np.int32)
    start = np.empty(clubs, np.int32)
    points_offset, in_earlier_groups = np.empty(clubs, np.int32), np.zeros(clubs, np.int32)
    for club in range(clubs):
        points_offset[club] = (last_group - group[club]) * spans[0] - lowest[0]
        start[club] = (last_group - group[club]) * spans[0] * digits[0]
        for other in range(clubs):
            in_earlier_groups[club] += group[other] < group[club]
    for step in range(packed):
        for side in range(2):
            for part in range(5):
                weights[side, part] += digits[step] * worth[step, side, part]
        for club in range(clubs):
            start[club] += digits[step] * (int(given[step, club]) - lowest[step])

    points = np.empty((clubs, seasons), np.int32)
    rank = np.empty((clubs, seasons), np.uint8)
    tied, ties = np.empty(seasons + 1, np.int64), 0
    keys = np.full((clubs + _RIVALS_AT_ONCE, _LANES), -1, np.int32)  # The extra rows beat no one.
    above, rank_sum = np.empty(4 * _LANES, np.int32), np.empty(_LANES, np.int32)
    for first in range(0, seasons, _LANES):
        lanes = min(_LANES, seasons - first)
        for club in range(clubs):
            keys[club] = start[club]
        _add_matches(scorelines, first, lanes, home, away, weights, keys)
        rank_sum[:] = 0
        for club in range(clubs):
            if club % 4 == 0:
                _count_above(keys, club, clubs, lanes, above)
            its_above = above[club % 4 * _LANES :]
            club_points, offset = points[club, first:], points_offset[club]
            for lane in range(lanes):
                club_points[lane] = (
                    np.right_shift(keys[club, lane], np.int32(points_shift)) - offset
                )
            club_rank, earlier = rank[club, first:], in_earlier_groups[club]
            for lane in range(lanes):
                club_rank[lane] = its_above[lane] - earlier
                rank_sum[lane] += its_above[lane]
        for lane in range(lanes):
            tied[ties] = first + lane
            ties += rank_sum[lane] != clubs * (clubs - 1) // 2  # A shared rank lowers the sum.
    return points, rank, tied[:ties], packed


@compiled
def _bounds(
    scorelines: Scorelines, home: Ints, away: Ints, worth: Ints, given: NDArray[np.float64]
) -> tuple[Ints, Ints]:
    """By step, a floor under every club's sum in these seasons, and how many values it can take."""
    steps, clubs = given.shape
    # By club and side: matches, and the most goals that it can have scored and conceded.
    reach = np.zeros((clubs, 2, 3), np.int64)
    for match in range(len(home)):
        row = scorelines[match]
        most_home = most_away = np.uint16(0)
        for season in range(len(row)):
            most_home = max(most_home, row[season])
            most_away = max(most_away, np.uint16(row[season] & 255))
        x, y = np.int64(most_home >> 8), np.int64(most_away)
        for club, side, scored, conceded in ((home[match], HOME, x, y), (away[match], AWAY, y, x)):
            reach[club, side, FOR] += scored
            reach[club, side, AGAINST] += conceded
            reach[club, side, 2] += 1

    lowest, spans = np.zeros(steps, np.int64), np.zeros(steps, np.int64)
    for step in range(steps):
        floor, ceiling = np.inf, -np.inf
        for club in range(clubs):
            low = high = given[step, club]
            for side in range(2):
                w, matches = worth[step, side], reach[club, side, 2]
                low += matches * min(w[WON], w[DRAWN], w[LOST])
                high += matches * max(w[WON], w[DRAWN], w[LOST])
                for goals in (FOR, AGAINST):
                    low += min(w[goals], 0) * reach[club, side, goals]
                    high += max(w[goals], 0) * reach[club, side, goals]
            floor, ceiling = min(floor, low), max(ceiling, high)
        if floor <= ceiling:  # Not so for a fact that no club has.
            lowest[step], spans[step] = floor, ceiling - floor + 1
    return lowest, spans


@compiled
def _choose_digits(scope: Ints, spans: Ints, groups: int) -> tuple[int, int, Ints]:
    """How many steps fit a key, and each one's place value. That of points is a power of two."""
    points_shift = 30
    while 1 << (31 - points_shift) < groups * spans[0]:
        points_shift -= 1
    packed, room = 1, 1 << points_shift
    digits = np.full(len(scope), room)
    while scope[packed] == OWN and spans[packed] <= room:
        room //= spans[packed]
        digits[packed] = room
        packed += 1
    return packed, points_shift, digits


@compiled
def _add_matches(
    scorelines: Scorelines,
    first: int,
    lanes: int,
    home: Ints,
    away: Ints,
    weights: NDArray[np.int32],
    keys: NDArray[np.int32],
) -> None:
    home_for, home_against, home_won, home_drawn, home_lost = weights[HOME]
    away_for, away_against, away_won, away_drawn, away_lost = weights[AWAY]
    for match in range(len(home)):
        row, home_keys, away_keys = scorelines[match, first:], keys[home[match]], keys[away[match]]
        for lane in range(lanes):
            # Numba's operators widen to 64 bits, which would halve the lanes. NumPy's do not.
            scoreline = np.int32(row[lane])
            x, y = np.right_shift(scoreline, np.int32(8)), np.bitwise_and(scoreline, np.int32(255))
            home_result = home_won if x > y else home_drawn if x == y else home_lost
            away_result = away_lost if x > y else away_drawn if x == y else away_won
            home_keys[lane] += np.multiply(x, home_for) + np.multiply(y, home_against) + home_result
            away_keys[lane] += np.multiply(y, away_for) + np.multiply(x, away_against) + away_result


@compiled
def _count_above(
    keys: NDArray[np.int32], club: int, clubs: int, lanes: int, above: NDArray[np.int32]
) -> None:
    """For four clubs from `club` on, so that a rival's key is loaded once for all four."""
    above[:] = 0
    own = keys.ravel()[club * _LANES :]
    for first_rival in range(0, clubs, _RIVALS_AT_ONCE):
        rivals = keys.ravel()[first_rival * _LANES :]
        for lane in range(lanes):
            first = second = third = fourth = 0
            for rival in range(_RIVALS_AT_ONCE):
                key = rivals[rival * _LANES + lane]
                first += key > own[lane]
                second += key > own[_LANES + lane]
                third += key > own[2 * _LANES + lane]
                fourth += key > own[3 * _LANES + lane]
            above[lane] += first
            above[_LANES + lane] += second
            above[2 * _LANES + lane] += third
            above[3 * _LANES + lane] += fourth
