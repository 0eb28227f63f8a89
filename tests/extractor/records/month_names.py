"""Writes the table of month names: python -m tests.extractor.records.month_names"""

from importlib.resources import files
from pathlib import Path

from babel.dates import get_month_names

TABLE = files("extractor.records.values") / "months.toml"
# A word that two languages share goes to the page's own language, or else to the earlier one.
LANGUAGES = "en de fr es it pt nl pl ru cs sv da nb fi tr el hu ro uk sk bg ca et sl lt lv hr".split()  # noqa: SIM905
HEADER = """\
# Each language's names for January to December, with | between the forms of one month.
# From the Unicode CLDR by way of Babel. Copyright Unicode, Inc., under https://www.unicode.org/license.txt
# Do not edit. To write it anew: python -m tests.extractor.records.month_names
"""


def names_in(language):
    return {
        name.lower().removeprefix("de ").rstrip("."): number
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, context, language).items()
    }


def line_of(language):
    names = names_in(language)
    months = ("|".join(name for name in names if names[name] == month) for month in range(1, 13))
    return f"{language} = [" + ", ".join(f'"{forms}"' for forms in months) + "]\n"


if __name__ == "__main__":
    Path(str(TABLE)).write_text(HEADER + "".join(map(line_of, LANGUAGES)), "utf-8")
