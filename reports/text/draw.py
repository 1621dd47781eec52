"""The draw as text."""

from ...studies.draw import DrawResult
from .. import words
from ..words import draw as say
from .fit import sampler_health
from .layout import columns, notes, paragraph, sections


def draw_text(result: DrawResult) -> str:
    designs = result.effects.pots["design"].unique() if result.effects else []
    opening = [f"{result.season.title}: {say.headline(result)}.", *say.basis(result)]
    return sections(
        "\n".join(map(paragraph, opening)),
        notes(result.notes),
        paragraph(*say.sampled(result)),
        *(_seeding(result, design) for design in designs),
        paragraph(say.ELO_IS_TRUE) if say.elo_is_true(result) else "",
        _luck(result) if result.luck else _first_schedule(result),
        sampler_health(result.fit) if result.fit else "",
    )


def _seeding(result: DrawResult, design: str) -> str:
    header = [say.DESIGNS[design], "By coefficient", "By Elo", "Difference"]
    return sections(
        columns(header, say.seeding_rows(result, design), "<>"),
        paragraph(say.design_basis(result, design), *say.seeding_findings(result, design)[2:]),
    )


def _luck(result: DrawResult) -> str:
    assert result.luck
    points = say.by_luck(result)
    opponents = result.luck.opponents.set_index("team").loc[points.index]
    table = {
        "Club": list(points.index),
        "Opponents": [words.number(v, "+.0f") for v in opponents["real"] - opponents["average"]],
        "Points": [say.change(v, e, 1, 2) for v, e in points[["luck", "mcse"]].to_numpy()],
    }
    header = list(table)
    cells = list(table.values())
    for zone in result.season.format.zones:
        rows = say.zone_luck(result, zone)
        header += [words.capital(zone.label), "Luck"]
        cells.append([words.percent(chance) for chance in rows["real"]])
        cells.append([say.change(v, e, 100) for v, e in rows[["luck", "mcse"]].to_numpy()])
    return sections(
        paragraph(*say.luck_findings(result)),
        columns(header, zip(*cells, strict=True), "<>"),
        paragraph(
            "Opponents (mean rating), Points and Luck are the real schedule's less the average "
            "over legal draws.",
            say.ERRORS,
        ),
    )


def _first_schedule(result: DrawResult) -> str:
    teams, guests = result.season.clubs.index, result.draws.guests[0]
    rows = [(team, ", ".join(teams[own])) for team, own in zip(teams, guests, strict=True)]
    return columns(["Schedule 1", "Hosts"], rows, "<")
