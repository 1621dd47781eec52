from page_checks import assert_fits_a_phone

from cutline import reports, studies


def test_the_page_works_offline_and_fits_a_phone(visit):
    result = studies.backtest(
        "ucl-2024-25", "uel-2024-25", start="2025-01-01", method="mle", runs=1000
    )
    tab = visit(reports.page(result), width=390)
    assert_fits_a_phone(tab, charts=1)
    scrolls = tab.get_by_label("Scores of the match forecasts")
    assert scrolls.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0, 0]
    assert f"{result.scores['rps'][0]:.4f}" in tab.inner_text("body")
