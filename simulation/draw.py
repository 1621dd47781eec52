"""Random schedules, each as likely as any other: those that obey the pots, or all the draw's rules.

Every club hosts one club and visits one club of each set of pots. So the matches between two sets
form closed chains, in which each club hosts the next, and no other two sets have a say in them.
The pots fix the order in which a chain passes through them:

    a pot with itself         A → A
    two pots                  A → C → A
    a pair with itself        half of A → the rest of A → half of B → the rest of B
    a pair and a single pot   A → half of C → B → the rest of C
    two pairs                 A → C → B → D, or the other way round

Each arrow is a random matching. Where two clubs meet twice, the two sets are drawn again.

The other rules tie the sets together, so legal draws are the stops of a walk (see `draw_walk`),
which starts from a schedule that obeys the pots.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from ..data.errors import CutlineError
from ..data.season import Season
from .draw_rules import Limits, limits_of, overcrowding
from .draw_walk import Guests, correlation, walk
from .programme import Programme
from .rules import Schedule
from .streams import substream

Clubs = NDArray[np.int64]
PotSet = Sequence[Clubs]

POOL = 1000  # Enough schedules for their own luck to be lost in the simulation's.
_STREAM, _WALK_STREAM = 1, 2  # Apart from the other uses of the seed.

# A sweep is as many steps of the walk as there are matches.
_SWEEPS_BETWEEN_DRAWS = (32, 64, 128, 512)
_SWEEPS_AT_A_TOLERANCE = (1000, 10_000)
_TOLERANCES = 2.0 ** -np.arange(3, 21)
_MOST_STEPS_FOR_A_LEGAL_ONE = 50
_TRIAL_DRAWS, _DRAWS_AT_ONCE = 100, 1000
MOST_CORRELATION = 0.03


class NoLegalDraw(CutlineError):
    def __init__(self, season: Season, reason: str, *, proved: bool = True) -> None:
        verdict = "No draw of {} obeys its rules" if proved else "Cannot sample the draws of {}"
        super().__init__(
            f"{verdict.format(season.name)}: {reason}. Correct the teams' pot or association "
            "column, or relax the rules under [draw] in a format file."
        )


@dataclass(frozen=True, eq=False)
class Draws:
    guests: Guests  # By draw, club and set of pots: whom it hosts.
    set_of: Clubs
    correlation: float  # Between one draw and the next. Independent draws have 0.

    def schedules(self, some: slice = slice(None)) -> list[Schedule]:
        _, clubs, sets = self.guests.shape
        home, neutral = np.arange(clubs).repeat(sets), np.zeros(clubs * sets, bool)
        return [
            Schedule(home, away.ravel().astype(np.int64), neutral) for away in self.guests[some]
        ]


def legal_draws(
    season: Season, count: int, seed: int, progress: Callable[[float], None] = lambda done: None
) -> Draws:
    """Draws from the uniform distribution over all that obey the pots and the format's draw rules.

    A larger `count` gives the same draws first.
    """
    limits, stream = feasible_limits(season), substream(seed, _WALK_STREAM)
    guest = _as_guests(*pot_schedules(season, 1, seed)[0][:2], limits)
    tolerance = _settle(guest, limits, substream(stream, 0)) or _solve(guest, limits, season)

    def stops(count: int, sweeps: int, stream: np.uint64) -> Guests:
        found, between = np.empty((count, *guest.shape), np.uint8), sweeps * guest.size
        most = max(count, _TRIAL_DRAWS) * between * _MOST_STEPS_FOR_A_LEGAL_ONE
        if walk(guest, limits, tolerance, between, most, stream, found)[1] < count * between:
            reason = "some are legal, but so few that a random walk seldom finds one"
            raise NoLegalDraw(season, reason, proved=False)
        return found

    # The trial is also the burn-in. Where the rules leave little freedom, the stops move apart.
    for sweeps in _SWEEPS_BETWEEN_DRAWS:
        measured = correlation(stops(_TRIAL_DRAWS, sweeps, substream(stream, 1, sweeps)))
        if measured < MOST_CORRELATION / 2:
            break
    parts = []
    for first in range(0, count, _DRAWS_AT_ONCE):
        parts.append(stops(min(_DRAWS_AT_ONCE, count - first), sweeps, substream(stream, 2, first)))
        progress((first + len(parts[-1])) / count)
    guests = np.concatenate(parts)
    if count > _TRIAL_DRAWS:
        measured = correlation(guests[: 10 * _DRAWS_AT_ONCE])
    return Draws(guests, limits.set_of, measured)


def feasible_limits(season: Season) -> Limits:
    """The draw's rules, unless counting shows that no draw obeys them."""
    limits = limits_of(season, pot_sets(season))
    for _, reason in overcrowding(season, limits):
        raise NoLegalDraw(season, reason)
    return limits


def draw_programme(limits: Limits) -> Programme:
    """The rules as an integer programme. Its choices are the fixtures, by host and guest."""
    hosts = np.arange(limits.barred.size).reshape(limits.barred.shape)
    programme = Programme(hosts.size)
    programme.require(0, 0, hosts[limits.barred])
    for one, other in combinations(range(len(hosts)), 2):
        programme.require(0, 1, hosts[[one, other], [other, one]])
    for at_home, away in zip(hosts, hosts.T, strict=True):
        for members in limits.members:
            programme.require(1, 1, at_home[members])
            programme.require(1, 1, away[members])
        for pot in np.flatnonzero(limits.quota == 1):
            programme.require(1, 1, at_home[limits.pot == pot], away[limits.pot == pot])
        for association in np.flatnonzero(np.bincount(limits.association) > limits.most):
            its = limits.association == association
            programme.require(0, limits.most, at_home[its], away[its])
    return programme


def _settle(guest: Clubs, limits: Limits, stream: np.uint64) -> float | None:
    """Walk to a legal draw. Returns the highest tolerance that keeps 2 steps in 5 legal."""
    stop = np.empty((1, *guest.shape), np.uint8)
    for sweeps in _SWEEPS_AT_A_TOLERANCE:
        steps = sweeps * guest.size
        for at, tolerance in enumerate(_TOLERANCES):
            own = substream(stream, sweeps, at)
            if walk(guest, limits, tolerance, steps * 2 // 5, steps, own, stop)[0] < steps:
                return float(tolerance)
    return None


def _solve(guest: Clubs, limits: Limits, season: Season) -> float:
    """`_settle`, where the walk alone finds no legal draw."""
    programme = draw_programme(limits)
    if (found := programme.solve()) is None:
        reason = "neither a random search nor an integer programme could find a legal one"
        raise NoLegalDraw(season, reason, proved=False)
    if not found:
        reason = (
            "the limits on associations and any barred fixtures cannot all be met at once, "
            "as an integer programme proves"
        )
        raise NoLegalDraw(season, reason)
    home, away = np.nonzero(programme.taken.reshape(limits.barred.shape))
    guest[:] = _as_guests(home, away, limits)
    return float(_TOLERANCES[-1])


def _as_guests(home: Clubs, away: Clubs, limits: Limits) -> Clubs:
    guest = np.empty((len(limits.set_of), len(limits.members)), np.int64)
    guest[home, limits.set_of[away]] = away
    return guest


def pot_schedules(season: Season, count: int, seed: int) -> list[Schedule]:
    """`count` independent schedules, uniform over all that the format's pots allow."""
    sets, random = pot_sets(season), np.random.default_rng([seed, _STREAM])
    parts = [_between(*two, count, random) for two in combinations_with_replacement(sets, 2)]
    home, away = np.concatenate(parts, axis=2)
    neutral = np.zeros(home.shape[1], bool)
    return [Schedule(*sides, neutral) for sides in zip(home, away, strict=True)]


def pot_sets(season: Season) -> list[PotSet]:
    """The clubs of each pot in each set. Pots that allow no schedule are refused."""
    wanted, pots = season.format.pot_sets, season.clubs["pot"]
    if not wanted:
        raise CutlineError(
            f"The format {season.format.name} has no draw from pots. "
            "Give it pot_sets under [draw], or keep the official schedule."
        )
    numbers = [pot for each in wanted for pot in each]
    if len(strays := pots.index[~pots.isin(numbers)]):
        raise CutlineError(
            f"A draw needs each club of {season.name} in one of the pots "
            f"{', '.join(map(str, numbers))}. Fill in the teams' pot column for "
            f"{', '.join(strays) if len(strays) < len(pots) else 'every club'}."
        )
    sets: list[PotSet] = [[np.flatnonzero(pots == pot) for pot in each] for each in wanted]
    if reason := _obstacle(season, sets):
        sizes = ", ".join(f"pot {pot} has {(pots == pot).sum()}" for pot in numbers)
        raise CutlineError(
            f"No schedule of {season.name} obeys its pots: {reason} ({sizes}). "
            "Correct the teams' pot column, or the format's pot_sets."
        )
    return sets


def _obstacle(season: Season, sets: Sequence[PotSet]) -> str:
    sizes = [[len(pot) for pot in each] for each in sets]
    if season.clubs["group"].nunique() > 1:
        return "pots are drawn into one table, and the clubs are in groups"
    if sum(map(sum, sizes)) != len(season.clubs):
        return "a pot is listed twice"
    if any(len(each) not in (1, 2) for each in sizes):
        return "two matches can be shared only by one pot or two"
    if len(set(map(sum, sizes))) > 1 or any(each[0] != each[-1] for each in sizes):
        return "the pots differ in size"
    if sum(sizes[0]) < 3:
        return "a club needs two opponents besides itself in its own set"
    if any(len(each) == 2 and each[0] % 2 for each in sizes):
        return "a club meets one club of its own pot, which needs an even number"
    return ""


def _between(one: PotSet, other: PotSet, count: int, random: np.random.Generator) -> Clubs:
    """The matches between two sets, by (home or away, schedule, match)."""
    matches = _chains(one, other, count, random)
    again = np.flatnonzero(_repeats(matches))
    while len(again):
        matches[:, again] = _chains(one, other, len(again), random)
        again = again[_repeats(matches[:, again])]
    return matches


def _chains(one: PotSet, other: PotSet, count: int, random: np.random.Generator) -> Clubs:
    def shuffled(pots: PotSet, pieces: int) -> list[Clubs]:
        mixed = (random.permuted(np.tile(pot, (count, 1)), axis=1) for pot in pots)
        return [piece for pot in mixed for piece in np.split(pot, pieces, axis=1)]

    if one is other:
        stops = shuffled(one, len(one))
    else:
        each = max(len(one), len(other))
        ours, theirs = shuffled(one, each // len(one)), shuffled(other, each // len(other))
        stops = [stop for two in zip(ours, theirs, strict=True) for stop in two]
    hosts = np.stack(stops, axis=1)  # By schedule, stop and club.
    size = hosts.shape[2]

    backwards = np.zeros((count, 1, size), bool)
    if one is not other and len(one) == len(other) == 2:
        # With k clubs of each pot going backwards there are size!^4 schedules, whatever k is.
        backwards = np.arange(size) < random.integers(size + 1, size=(count, 1, 1))
    following = np.where(backwards, np.roll(hosts, 1, axis=1), np.roll(hosts, -1, axis=1))
    order = np.argsort(random.random(hosts.shape) - backwards, axis=2)
    guests = np.take_along_axis(following, order, axis=2)
    return np.stack([hosts, guests]).reshape(2, count, -1)


def _repeats(matches: Clubs) -> NDArray[np.bool_]:
    """By schedule, whether a club meets itself, or another club twice."""
    low, high = matches.min(axis=0), matches.max(axis=0)
    pairs = np.sort(low * (high.max() + 1) + high, axis=1)
    return np.asarray((low == high).any(axis=1) | (np.diff(pairs, axis=1) == 0).any(axis=1))
