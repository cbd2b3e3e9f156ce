"""Rules for the templates of dates and of geological time.

None looks at today's date, so people's ages are left out. A rule returns None if it cannot tell
what its template shows.
"""

import re
from functools import cache
from itertools import pairwise

from imagenet_wiki.text.templates.rulebook import Call, join_present

# calendar.month_name would follow the machine's locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
# A month may be typed as "2", "02" or "feb".
_MONTH_NAMES = {
    key: month
    for number, month in enumerate(_MONTHS, 1)
    for key in (str(number), f"{number:02}", month[:3].lower())
}

# This is the International Commission on Stratigraphy's chart of 2023. Each line is a run of
# intervals, oldest first, between their bounds in millions of years ago.
_GEOLOGICAL_CHART = """
4567 Precambrian 538.8 Phanerozoic 0
4567 Hadean 4031 Archean 2500 Proterozoic 538.8 Paleozoic 251.902 Mesozoic 66 Cenozoic 0
4031 Eoarchean 3600 Paleoarchean 3200 Mesoarchean 2800 Neoarchean 2500 Paleoproterozoic 1600
1600 Mesoproterozoic 1000 Neoproterozoic 538.8
2500 Siderian 2300 Rhyacian 2050 Orosirian 1800 Statherian 1600 Calymmian 1400 Ectasian 1200
1200 Stenian 1000 Tonian 720 Cryogenian 635 Ediacaran 538.8 Cambrian 485.4 Ordovician 443.8
443.8 Silurian 419.2 Devonian 358.9 Carboniferous 298.9 Permian 251.902 Triassic 201.4
201.4 Jurassic 145 Cretaceous 66 Paleogene 23.03 Neogene 2.58 Quaternary 0
66 Tertiary 2.58
538.8 Terreneuvian 521 Cambrian Series 2 509 Miaolingian 497 Furongian 485.4
538.8 Early Cambrian 509 Middle Cambrian 497 Late Cambrian 485.4
485.4 Early Ordovician 470 Middle Ordovician 458.4 Late Ordovician 443.8
443.8 Llandovery 433.4 Wenlock 427.4 Ludlow 423 Pridoli 419.2
419.2 Early Devonian 393.3 Middle Devonian 382.7 Late Devonian 358.9
358.9 Mississippian 323.2 Pennsylvanian 298.9 Cisuralian 273.01 Guadalupian 259.51 Lopingian 251.902
358.9 Early Carboniferous 323.2 Late Carboniferous 298.9
298.9 Early Permian 273.01 Middle Permian 259.51 Late Permian 251.902
251.902 Early Triassic 247.2 Middle Triassic 237 Late Triassic 201.4
201.4 Early Jurassic 174.7 Middle Jurassic 161.5 Late Jurassic 145
145 Early Cretaceous 100.5 Late Cretaceous 66
66 Paleocene 56 Eocene 33.9 Oligocene 23.03 Miocene 5.333 Pliocene 2.58
2.58 Pleistocene 0.0117 Holocene 0
66 Early Paleocene 61.6 Middle Paleocene 59.2 Late Paleocene 56
56 Early Eocene 47.8 Middle Eocene 37.71 Late Eocene 33.9 Early Oligocene 27.82 Late Oligocene 23.03
23.03 Early Miocene 15.98 Middle Miocene 11.63 Late Miocene 5.333
5.333 Early Pliocene 3.6 Late Pliocene 2.58
2.58 Early Pleistocene 0.774 Middle Pleistocene 0.129 Late Pleistocene 0.0117
538.8 Fortunian 529 Cambrian Stage 2 521 Cambrian Stage 3 514 Cambrian Stage 4 509 Wuliuan 504.5
504.5 Drumian 500.5 Guzhangian 497 Paibian 494 Jiangshanian 489.5 Cambrian Stage 10 485.4
485.4 Tremadocian 477.7 Floian 470 Dapingian 467.3 Darriwilian 458.4 Sandbian 453 Katian 445.2
445.2 Hirnantian 443.8 Rhuddanian 440.8 Aeronian 438.5 Telychian 433.4 Sheinwoodian 430.5
430.5 Homerian 427.4 Gorstian 425.6 Ludfordian 423
419.2 Lochkovian 410.8 Pragian 407.6 Emsian 393.3 Eifelian 387.7 Givetian 382.7 Frasnian 372.2
372.2 Famennian 358.9 Tournaisian 346.7 Visean 330.9 Serpukhovian 323.2 Bashkirian 315.2
315.2 Moscovian 307 Kasimovian 303.7 Gzhelian 298.9 Asselian 293.52 Sakmarian 290.1
290.1 Artinskian 283.5 Kungurian 273.01 Roadian 266.9 Wordian 264.28 Capitanian 259.51
259.51 Wuchiapingian 254.14 Changhsingian 251.902 Induan 251.2 Olenekian 247.2 Anisian 242
242 Ladinian 237 Carnian 227 Norian 208.5 Rhaetian 201.4 Hettangian 199.5 Sinemurian 192.9
192.9 Pliensbachian 184.2 Toarcian 174.7 Aalenian 170.9 Bajocian 168.2 Bathonian 165.3
165.3 Callovian 161.5 Oxfordian 154.8 Kimmeridgian 149.2 Tithonian 145 Berriasian 139.8
139.8 Valanginian 132.6 Hauterivian 125.77 Barremian 121.4 Aptian 113 Albian 100.5
100.5 Cenomanian 93.9 Turonian 89.8 Coniacian 86.3 Santonian 83.6 Campanian 72.1 Maastrichtian 66
66 Danian 61.6 Selandian 59.2 Thanetian 56 Ypresian 47.8 Lutetian 41.2 Bartonian 37.71
37.71 Priabonian 33.9 Rupelian 27.82 Chattian 23.03 Aquitanian 20.44 Burdigalian 15.98
15.98 Langhian 13.82 Serravallian 11.63 Tortonian 7.246 Messinian 5.333 Zanclean 3.6
3.6 Piacenzian 2.58 Gelasian 1.8 Calabrian 0.774 Chibanian 0.129
"""
# The group is an interval's name in the chart. After "Series" or "Stage" a number is part of it.
_INTERVAL_NAME = re.compile(r" ([A-Z][A-Za-z ]+?(?:(?<=Series|.Stage) [0-9]+)?) (?=[0-9])")
# Editors also type each key for the chart's spelling, which is its value.
_SPELLINGS = {"lower ": "early ", "upper ": "late ", "mid ": "middle ", "aeo": "eo", "aean": "ean"}


def as_of(call: Call) -> str:
    """Render `{{as of|2011|7|4}}` as "As of 4 July 2011".

    `alt` replaces all of it. `since`, `lc` (lower case) and `bare` change the first words, `df=US`
    puts the month first, and `pre` and `post` stand around the date.
    """
    if call.get("alt"):
        return call.get("alt")
    opening = "Since" if call.is_on("since") else "As of"
    if call.get("lc"):
        opening = opening.lower()
    if call.is_on("bare"):
        opening = ""
    written_date = _write_date(call, month_first=call.get("df").lower() == "us")
    return join_present(" ", opening, call.get("pre"), written_date) + call.get("post")


def date(call: Call) -> str | None:
    """Render `{{birth date|1950|2|3}}` and its kin as "February 3, 1950". `df` puts day first."""
    if call.name == "date":
        # Its second argument is a format. Without a first, it shows today's date.
        return call.get(1) or None
    return _write_date(call, month_first=not call.is_on("df"))


def _write_date(call: Call, *, month_first: bool) -> str:
    """Write the date in a call's arguments: a year, a month and a day, or "1950-02-03"."""
    year, month, day = call.get(1), call.get(2), call.get(3)
    if iso_date := re.fullmatch(r"([0-9]{4})-([0-9]{2})-([0-9]{2})", year):
        year, month, day = iso_date.groups()
    month = _MONTH_NAMES.get(month.lower(), month)
    day = day.lstrip("0")
    if day and month_first:
        return f"{month} {day}, {year}"
    return join_present(" ", day, month, year)


def period_bound(call: Call) -> str | None:
    """Render `{{period start|Jurassic}}` or `{{period end|…}}` as millions of years: "201.4"."""
    bounds = _find_bounds(call.get(1))
    if not bounds:
        return None
    start, end = bounds
    return end if call.name == "period end" else start


def period_span(call: Call) -> str | None:
    """Render `{{period span|Jurassic}}` as "201.4 to 145 million years ago"."""
    bounds = _find_bounds(call.get(1))
    if not bounds:
        return None
    joiner = "–" if call.name.endswith("brief") else " to "
    return joiner.join(bounds) + " million years ago"


def million_years_ago(call: Call) -> str | None:
    """Render `{{Ma|66|56}}` as "66 to 56 million years ago".

    It takes one age or two, and perhaps its own words to follow them. An age may be the name of an
    interval, which stands for its start if it comes first, and for its end if second.
    """
    ages = call.positional[:3]
    unit = ages.pop() if len(ages) > 1 and _is_unit_of_age(ages[-1]) else "million years ago"
    ages = [age for age in ages[:2] if not _is_unit_of_age(age)]
    figures = []
    for index, age in enumerate(ages):
        bounds = _find_bounds(age)
        figures.append(bounds[index] if bounds else age)
    if not figures or not all(re.search("[0-9]", figure) for figure in figures):
        return None
    return f"{' to '.join(figures)} {unit}"


def _is_unit_of_age(argument: str) -> bool:
    return argument.lower() in ("ma", "mya", "myr") or argument.endswith(" ago")


def _find_bounds(interval: str) -> tuple[str, str] | None:
    """Return a geological interval's (start, end) in millions of years ago, or None if unknown."""
    interval = interval.lower().replace("é", "e")
    for other_spelling, chart_spelling in _SPELLINGS.items():
        interval = interval.replace(other_spelling, chart_spelling)
    return _bounds_by_interval().get(interval)


@cache
def _bounds_by_interval() -> dict[str, tuple[str, str]]:
    """Read the chart into each interval's (start, end), by its name in lower case."""
    bounds: dict[str, tuple[str, str]] = {}
    for line in _GEOLOGICAL_CHART.strip().splitlines():
        parts = _INTERVAL_NAME.split(line)
        ages = parts[::2]
        names = parts[1::2]
        bounds.update(zip(map(str.lower, names), pairwise(ages), strict=True))
    return bounds
