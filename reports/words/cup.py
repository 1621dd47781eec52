"""A cup in words, the same in the terminal and on the page."""

from ...studies.cup import CupResult
from .. import words
from .knockouts import favourites, heading


def methods(result: CupResult) -> list[str]:
    return sorted(result.fits, key=lambda method: method != words.lead_method(result.fits))


def verdict(result: CupResult) -> str:
    return favourites(result.chances, methods(result)[0], "the cup")


def basis(result: CupResult) -> list[str]:
    drawn, rules = len(result.cup.drawn), []
    for each in result.rounds:
        if each.legs == 2 or each.host == "neutral":
            how = "over two legs" if each.legs == 2 else "on neutral ground"
            rules.append(f"the {heading(each.stage).lower()} {how}")
    return [
        f"{len(result.ratings)} clubs, played out {result.run.runs:,} times by the "
        f"{words.model_name(result)}. Every round is an open draw"
        + f", but for {words.counted(drawn, 'tie')} already drawn" * bool(drawn)
        + f", with {words.listed(rules)}.",
        words.fitted_on(result.training).replace("are pre-season, with", "have"),
    ]
