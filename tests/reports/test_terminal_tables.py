from cutline.reports.columns import number_column, text_column
from cutline.reports.text.layout import from_rows, table, titled


def test_digits_line_up_beside_notes_and_wide_letters():
    columns = [
        text_column("Club", ["浦和", "Ayr\x1b"], notes=["JPN", ""]),
        text_column("When", ["", ""]),
        number_column("Mean", [9.5, -10], ".1f", notes=["8–11", "±2"], group="Points"),
        number_column("Now", [7, None], group="Points"),
    ]
    assert table(columns).splitlines() == [
        "            ───── Points ────",
        "Club                Mean  Now",
        "浦和 (JPN)    9.5 (8–11)    7",
        "Ayr         −10.0 ±2",
    ]


def test_a_table_with_no_rows_vanishes_with_its_title():
    assert titled("Ties", from_rows(["Club", "Lead"], [])) == ""
