"""Which season follows which, and which division each new club came from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.season import Season
from ..strengths import Floats, Indices
from .evidence import Evidence, Stakes, evidence_of, stakes_of, tables_of

# How a club came to be in a season. UNSEEN is from above or below, and FOUNDER has no past at all.
STAYED, PROMOTED, RELEGATED, UNSEEN, FOUNDER = range(5)
_YEAR_BEFORE = pd.Timedelta(days=540)  # At most, from the start of one season to that of the next.
_USUAL_EDGE = 0.2  # The quality, in its own division, of a typical club that leaves it.


@dataclass(frozen=True, eq=False)
class Campaign:
    """A season and its links to earlier ones, which are named by their place in the list."""

    season: Season
    evidence: Evidence
    previous: int | None  # The same league's.
    skipped_seasons: bool  # Whether that one is older than last year's.
    arrival: Indices  # By club.
    came_from: Indices  # By club: a season, or -1.
    was: Indices  # By club: its place in that season's list of clubs.

    @cached_property
    def stakes(self) -> Stakes:
        return stakes_of(self.season)

    @cached_property
    def tables(self) -> tuple[Floats, Indices]:
        return tables_of(self.season, self.evidence, self.stakes)

    @cached_property
    def lower_division(self) -> bool:
        return _has_promotion(self.season) or bool((self.arrival == RELEGATED).any())

    def edges(self, qualities: Sequence[Floats]) -> Floats:
        """By club: how much better it was, in another division, than most that move as it did."""
        edge = np.zeros(len(self.arrival))
        for club in np.flatnonzero((self.came_from >= 0) & (self.arrival != STAYED)):
            usual = _USUAL_EDGE if self.arrival[club] == PROMOTED else -_USUAL_EDGE
            edge[club] = qualities[self.came_from[club]][self.was[club]] - usual
        return edge


def campaigns_of(
    seasons: Sequence[Season], signals: Collection[str], congestion: bool = False
) -> list[Campaign]:
    """In order of play. A season with no dates keeps its place in the list."""
    dated = iter(sorted((each for each in seasons if pd.notna(_began(each))), key=_began))
    seasons = [next(dated) if pd.notna(_began(each)) else each for each in seasons]
    clubs = [pd.Index(map(seasons[-1].names.identity, each.clubs.index)) for each in seasons]
    starts = list(map(_began, seasons))
    ends = [season.results["date"].max() for season in seasons]
    found: list[Campaign] = []
    for season, own, began in zip(seasons, clubs, starts, strict=True):
        previous, others = None, []
        for at, earlier in enumerate(found):
            if not len(earlier.evidence.day) or ends[at] >= began:
                continue
            recent = not began - starts[at] > _YEAR_BEFORE
            alike = recent or earlier.season.format.name == season.format.name
            if alike and own.isin(clubs[at]).mean() > 0.5:
                previous = at
            elif recent:
                others.append(at)

        arrival = np.full(len(own), FOUNDER if previous is None else UNSEEN)
        came_from, was = np.full((2, len(own)), -1)
        for at in others if previous is None else [*others, previous]:
            places = {club: place for place, club in enumerate(clubs[at])}
            place = np.array([places.get(club, -1) for club in own])
            there = place >= 0
            came_from[there], was[there] = at, place[there]
            if at == previous:
                arrival[there] = STAYED
            elif there.any():  # Clubs leave the top of a division upwards.
                rose = _goal_differences(found[at])[place[there]].sum() > 0
                arrival[there] = PROMOTED if rose else RELEGATED
        if not _has_promotion(season) or (arrival == RELEGATED).any():
            arrival[arrival == UNSEEN] = PROMOTED
        evidence = evidence_of(season, signals, congestion)
        skipped = previous is not None and began - starts[previous] > _YEAR_BEFORE
        found.append(Campaign(season, evidence, previous, skipped, arrival, came_from, was))
    return found


def _began(season: Season) -> pd.Timestamp:
    began: pd.Timestamp = season.fixtures["date"].min()
    return began


def _has_promotion(season: Season) -> bool:
    return any(zone.name == "promotion" for zone in season.format.zones)


def _goal_differences(campaign: Campaign) -> Floats:
    clubs, goals = campaign.evidence.clubs, campaign.evidence.goals
    margins = (goals - goals[:, ::-1]).ravel()
    return np.bincount(clubs.ravel(), margins, len(campaign.arrival)).astype(float)
