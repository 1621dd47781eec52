"""A domestic league's report, in Chromium."""

from league_builders import league
from page_checks import assert_fits_a_phone

from cutline import reports
from cutline.studies import forecast

LINES = """cell => {
    const words = document.createRange();
    words.selectNodeContents(cell);
    return new Set([...words.getClientRects()].map(each => Math.round(each.top))).size;
}"""


def test_a_crowded_table_keeps_a_one_word_name_whole_on_a_phone(visit):
    clubs = ["Wolverhampton", *"BCDEF"]
    zones = {"title": (1, 1), "top2": (1, 2), "promotion": (1, 3), "relegation": (5, 6)}
    season = league([("Wolverhampton", "B", 1, 0)], clubs, zones=zones)
    tab = visit(reports.page(forecast(season, runs=200)), width=390)
    assert tab.locator(".data tbody .name", has_text=clubs[0]).first.evaluate(LINES) == 1
    assert_fits_a_phone(tab)
