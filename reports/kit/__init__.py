"""The parts that every page is built from.

A page is a function from a result to a string. Every part is `Markup`; any plain string given to
a part is escaped, and an empty part is left out.

    curve = line_chart([Series("Bayes", x, y, lower, upper)], Axis("Points"), chance_axis())
    return page(
        result,
        title="Champions League 2024/25",
        headline="The finding, in a few words",
        lead=["The finding, in a sentence or two."],
        basis=[words.fitted_on(result.training)],
        sections=[section("A question", paragraph("Its answer."), figure("A title", curve))],
    )

layout    page, section, paragraph, callout, figure, grid, details, by_method, facts, join, render
tables    table, of the Columns of ../columns.py; heat_map
axes      Axis, chance_axis
charts    line_chart (lines, bands, scatter), histogram, interval_chart

A page's own template goes in templates/ and is filled by `render(name, **values)`. Its own CSS
and JavaScript go in static/ and are named in `page(..., assets=["x.css", "x.js"])`. Data for a
script goes through Jinja's `tojson`. Pages must read well with scripts off: the class
`needs-script` hides a control until they run, and `screen-only` keeps it out of print.
"""
