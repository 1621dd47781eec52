"""A cup as text, as a page and as files."""

from ..studies.cup import CupResult
from . import words
from .exports.tables import Files, csv, fit_files
from .pages import kit
from .pages.fit import parameter_section, sampler_section
from .pages.knockouts import round_table
from .pages.tables import number_column
from .text import layout
from .text.fit import sampler_health
from .text.knockouts import chance_table
from .words import knockouts as say


def cup_text(result: CupResult) -> str:
    tables = []
    for method in _methods(result):
        zones = say.by_zone(result.chances, method)
        table = chance_table(zones, list(zones["winner"].index))
        tables.append(f"{words.METHOD_NAMES[method]}\n" * (len(result.fits) > 1) + table)
    opening = "\n".join(map(layout.paragraph, [*_basis(result), _verdict(result)]))
    return layout.sections(opening, layout.notes(result.notes), *tables, sampler_health(result))


def cup_page(result: CupResult) -> str:
    def chances(method: str) -> str:
        zones = say.by_zone(result.chances, method)
        teams = list(zones["winner"].index)
        ratings = number_column("Rating", result.ratings[teams], ".0f")
        return round_table(zones, teams, "Each club's chance of each round", ratings)

    lead, *others = _methods(result)
    favourite = say.by_zone(result.chances, lead)["winner"].iloc[0]
    return kit.page(
        result,
        title=result.cup.field.name,
        headline=f"{favourite.name} has the best chance: {words.percent(favourite['probability'])}",
        lead=[_verdict(result)],
        basis=_basis(result),
        sections=[
            kit.section(
                "The road to the final",
                chances(lead),
                *(kit.details(f"The same by {words.METHOD_NAMES[m]}", chances(m)) for m in others),
                short="Clubs",
            ),
            parameter_section(result),
            sampler_section(result),
        ],
    )


def cup_files(result: CupResult) -> Files:
    return {"chances.csv": csv(result.chances)} | fit_files(result)


def _methods(result: CupResult) -> list[str]:
    return sorted(result.fits, key=lambda method: method != words.lead_method(result.fits))


def _verdict(result: CupResult) -> str:
    return say.favourites(result.chances, _methods(result)[0], "the cup")


def _basis(result: CupResult) -> list[str]:
    drawn, rules = len(result.cup.drawn), []
    for each in result.rounds:
        if each.legs == 2 or each.host == "neutral":
            how = "over two legs" if each.legs == 2 else "on neutral ground"
            rules.append(f"the {say.heading(each.stage).lower()} {how}")
    return [
        f"{len(result.ratings)} clubs, played out {result.run.runs:,} times by the "
        f"{words.model_name(result)}. Every round is an open draw"
        + f", but for {words.counted(drawn, 'tie')} already drawn" * bool(drawn)
        + f", with {words.listed(rules)}.",
        words.fitted_on(result.training).replace("are pre-season, with", "have"),
    ]
