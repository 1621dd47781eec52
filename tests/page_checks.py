"""What the long reports must do in a browser."""


def assert_fits_a_phone(tab, charts=4):
    """For a tab 390 pixels wide, with every folded part opened."""
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert tab.locator(".chart").count() >= charts
    assert not {"nan", "None", "<NA>"} & set(tab.inner_text("body").split())
