"""What a report shows beyond the printed forecast, from a second playing of the same seasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...models.fit import Method
from ...simulation.play import Block
from ...simulation.tally import Tally
from ..summaries.estimate import estimate
from ..summaries.outlook import table_size
from .importance import rooting, swings_for
from .needs import Needs, needs_of, paths_of
from .projection import Projection

MOST_CLUBS = 64  # The work grows with their square. Past this, clubs are followed one at a time.


@dataclass(frozen=True, eq=False)
class Detail:
    needs: Mapping[Method, Mapping[str, Needs]]
    positions: pd.DataFrame | None  # method, team, rank, probability, lower, upper, mcse


class Following:
    """Watches the seasons for some clubs."""

    def __init__(self, projection: Projection, teams: Sequence[str]) -> None:
        self._projection = projection
        self._paths = {team: paths_of(projection, team) for team in teams}
        self._swings = swings_for(projection, teams) if teams else None

    def add(self, block: Block) -> None:
        if self._swings is not None:
            self._swings.add(block)
        for paths in self._paths.values():
            paths.add(block)

    def needs(self, method: Method) -> dict[str, Needs]:
        if self._swings is None:
            return {}
        matches, found = rooting(self._projection, method, self._swings), {}
        for team, paths in self._paths.items():
            its_own = matches[matches["team"] == team].reset_index(drop=True)
            found[team] = needs_of(self._projection, method, paths, its_own)
        return found


def detail_of(projection: Projection) -> Detail:
    teams, ranks = projection.season.clubs.index, range(1, table_size(projection.season) + 1)
    if len(teams) > MOST_CLUBS:
        return Detail({method: {} for method in projection.fits}, None)
    needs, positions = {}, []
    for method in projection.fits:
        following = Following(projection, list(teams))
        tally = projection.tally(method, [following.add], [(rank, rank) for rank in ranks])
        needs[method] = following.needs(method)
        positions.append(_positions(method, teams, ranks, tally))
    return Detail(needs, pd.concat(positions, ignore_index=True))


def _positions(method: Method, teams: "pd.Index[str]", ranks: range, tally: Tally) -> pd.DataFrame:
    hits = np.stack([tally.by_club((rank, rank)) for rank in ranks], axis=-1)
    found = estimate(hits, tally.runs[:, :, None, None], interval=method == "bayes")
    index = pd.MultiIndex.from_product([[method], teams, ranks], names=["method", "team", "rank"])
    return pd.DataFrame(found.columns(), index).reset_index()
