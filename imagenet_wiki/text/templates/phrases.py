"""Rules for the templates of quotations, lists, names, and citations within a sentence.

A rule returns wikitext, which later passes finish: a line that starts with `*` is a list's item.
"""

import re
from collections.abc import Callable

from imagenet_wiki.text.templates.rulebook import Call, join_present, with_prefix

_MUSIC_SIGNS = {"flat": "♭", "b": "♭", "sharp": "♯", "#": "♯", "natural": "♮"}
# Any other ship's template shows its own name in capitals, as {{HMS}} does.
_SHIP_PREFIXES = {"gs": "German submarine", "smu": "SM", "hnlms": "HNLMS", "hswms": "HSwMS"}
# {{columns}} is read from `col1` up to this number.
_MAX_COLUMNS = 10
# With more authors, a citation names the first and adds "et al.".
_MAX_NAMED_AUTHORS = 3


def quotation(call: Call) -> str:
    """Render {{quote}} and its kin as a paragraph, and another for any author, title and source."""
    # The first argument of {{rquote}} is a side of the page.
    text_position = 2 if call.name == "rquote" else 1
    text = call.get("text", "quote", "quotetext", text_position)
    if not text:
        return ""
    if call.name.startswith("poem"):
        text = text.replace("\n", "<br>")
    # The second and third arguments of {{cquote}} are sizes.
    author_position = 4 if call.name == "cquote" else text_position + 1
    author = call.get("author", "sign", "cite", author_position)
    title = call.get("title", author_position + 1)
    source = call.get("source", author_position + 2)
    credit = join_present(", ", author, title, source).lstrip("—– ")
    return f"\n\n{text}\n\n— {credit}\n\n" if credit else f"\n\n{text}\n\n"


def joined(separator: str) -> Callable[[Call], str]:
    """Return a rule that joins a call's positional arguments with the separator."""
    return lambda call: separator.join(call.positional)


def enumeration(call: Call) -> str:
    """Render `{{enum|a|b|c}}` as "a, b and c"."""
    *others, last = call.positional or [""]
    return f"{', '.join(others)} and {last}" if others else last


def bulleted_list(call: Call) -> str:
    """Render each positional argument as an item of a list."""
    return _write_list(call.positional)


def columns(call: Call) -> str:
    """Render {{columns}} as its arguments `col1`, `col2` and so on, one below the other."""
    contents = (call.get(f"col{number}") for number in range(1, _MAX_COLUMNS + 1))
    return "\n".join(["", *filter(None, contents), ""])


def species_list(call: Call) -> str:
    """Render a list whose arguments come in pairs: a species, and then who first described it."""
    name_positions = range(1, len(call.arguments) + 1, 2)
    items = [f"{call.get(position)} {call.get(position + 1)}" for position in name_positions]
    return _write_list(items)


def _write_list(items: list[str]) -> str:
    return "".join(f"\n* {item}" for item in items) + "\n"


def linked_words(call: Call) -> str:
    """Render {{linktext}}, which shows its arguments as typed, even those that are only a space."""
    return "".join(call.arguments[key] for key in call.positional_keys)


def post_nominals(call: Call) -> str:
    """Render the letters after a person's name, such as "OBE FRS", with commas if asked."""
    separator = ", " if call.get("sep") == "," or call.is_on("commas") else " "
    return call.get("post-noms", "list") or separator.join(call.positional)


def sic(call: Call) -> str:
    """Render {{sic}} as its arguments and then "[sic]", which `hide` leaves out."""
    text = "".join(call.positional)
    return text if call.is_on("hide") else f"{text} &#91;sic&#93;".lstrip()


def ship(call: Call) -> str:
    """Render `{{HMS|Beagle|1820}}` as "HMS Beagle (1820)". {{ship}} takes the prefix first.

    One more argument picks the parts to show. 1 is the number or year, 2 is the name, 3 is the name
    and the number, and 6 is the prefix and the name.
    """
    if call.name in ("ship", "warship"):
        prefix, name, number, display = map(call.get, (1, 2, 3, 4))
    else:
        prefix = _SHIP_PREFIXES.get(call.name, call.name.upper())
        name, number, display = map(call.get, (1, 2, 3))
    if display == "1":
        return number or name
    if display == "2":
        return name
    text = name if display == "3" else f"{prefix} {name}".lstrip()
    return f"{text} ({number})" if number and display != "6" else text


def ship_class(call: Call) -> str:
    """Render `{{sclass|Iowa|ship}}` as "Iowa-class ship". A third argument picks a shorter form."""
    short_endings = {"0": "-class", "4": " class", "5": ""}
    return call.get(1) + short_endings.get(call.get(3), f"-class {call.get(2)}")


def minor_planet(call: Call) -> str:
    """Render a minor planet's designation. Of three or more arguments, the first is its number."""
    parts = call.positional
    return f"({parts[0]}) {''.join(parts[1:])}" if len(parts) > 2 else "".join(parts)


def music_sign(call: Call) -> str:
    """Render `{{music|flat}}` as "♭", and a call such as `{{music|time|3|4}}` as "3/4"."""
    return _MUSIC_SIGNS.get(call.get(1), "/".join(call.positional[1:]))


def harvard_citation(call: Call) -> str:
    """Render `{{harvtxt|Roe|Doe|1971|p=5}}` as "Roe & Doe (1971, p. 5)".

    A name that ends in "nb" asks for no brackets, and one with "col" for a colon before the page.
    {{harvp}} has the page after the brackets.
    """
    *authors, year = call.positional or [""]
    page = call.get("p", "page")
    pages = call.get("pp", "pages")
    if "col" in call.name:
        location = with_prefix(":", page or pages)
    elif page:
        location = f", p. {page}"
    else:
        location = with_prefix(", pp. ", pages)
    location += with_prefix(", ", call.get("loc"))
    names = _join_authors(authors)
    if call.name.endswith("nb"):
        return f"{names} {year}{location}"
    if call.name == "harvp":
        return f"{names} ({year}){location}"
    return f"{names} ({year}{location})"


def harvard_citation_by_keywords(call: Call) -> str:
    """Render `{{harvs|txt|last=Roe|year=1971}}` as "Roe (1971)".

    Without `txt` it stands wholly in brackets, as good as a footnote, and we show nothing.
    """
    if "txt" not in call.positional and not call.get("txt"):
        return ""
    authors = [call.get("last", "last1"), call.get("last2"), call.get("last3"), call.get("last4")]
    years = join_present(", ", *map(call.get, ("year", "year1", "year2", "loc")))
    return f"{_join_authors(list(filter(None, authors)))} ({years})"


def _join_authors(authors: list[str]) -> str:
    """Return surnames as a citation lists them: "Roe, Doe & Poe", or "Roe et al." for more."""
    if len(authors) > _MAX_NAMED_AUTHORS:
        return f"{authors[0]} et al."
    *others, last = authors or [""]
    return f"{', '.join(others)} & {last}" if others else last


def citation_link(call: Call) -> str:
    """Render {{citeref}} as its last argument if `style=plain`. Otherwise it is a footnote."""
    return call.positional[-1] if call.get("style") == "plain" and call.positional else ""


def bible_verse(call: Call) -> str:
    """Render `{{bibleverse|1|Kings|4:33|KJV}}` as "1 Kings 4:33". The book's number is optional.

    A name that ends in "nb" asks for the verse alone.
    """
    if re.fullmatch("[1-4]?", call.get(1)):
        book = f"{call.get(1)} {call.get(2)}".lstrip()
        verse = call.get(3)
    else:
        book = call.get(1)
        verse = call.get(2)
    return verse if call.name.endswith("nb") else f"{book} {verse}".rstrip()
