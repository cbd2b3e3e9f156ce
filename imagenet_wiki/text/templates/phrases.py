"""Templates for quotations, lists and names."""

from collections.abc import Callable

from imagenet_wiki.text.templates.call import Call

_MUSIC = {"flat": "♭", "b": "♭", "sharp": "♯", "#": "♯", "natural": "♮"}


def quotation(call: Call) -> str:
    first = 2 if call.name == "rquote" else 1  # Its first argument is a side of the page.
    text = call.get("text", "quote", "quotetext", first)
    if call.name.startswith("poem"):
        text = text.replace("\n", "<br>")
    # The positional arguments of {{cquote}} after the first are sizes.
    author, work = (4, 5) if call.name == "cquote" else (first + 1, first + 2)
    credit = (
        call.get("author", "sign", "cite", author),
        call.get("title", work),
        call.get("source", work + 1),
    )
    credited = ", ".join(filter(None, credit)).lstrip("—– ")
    return text and f"\n\n{text}\n\n" + (credited and f"— {credited}\n\n")


def joined(separator: str) -> Callable[[Call], str]:
    return lambda call: separator.join(call.positional)


def enumeration(call: Call) -> str:
    *others, last = call.positional or [""]
    return f"{', '.join(others)} and {last}" if others else last


def bulleted(call: Call) -> str:
    return _items(call.positional)


def columns(call: Call) -> str:
    return "\n".join(["", *filter(None, (call.get(f"col{n}") for n in range(1, 11))), ""])


def taxa(call: Call) -> str:
    """Names and their authorities, in turn."""
    return _items(
        [f"{call.get(n)} {call.get(n + 1)}" for n in range(1, len(call.arguments) + 1, 2)]
    )


def _items(items: list[str]) -> str:
    return "".join(f"\n* {item}" for item in items) + "\n"


def formula(call: Call) -> str:
    return "".join(
        f"<sup>{part}</sup>" if len(part) < 4 and part[-1] in "+-−" else part
        for part in call.positional
    )


def sic(call: Call) -> str:
    text = "".join(call.positional)
    return text if call.is_on("hide") else f"{text} &#91;sic&#93;".lstrip()


def ship(call: Call) -> str:
    """The third argument picks the parts to show: prefix, name, and number or year."""
    prefix, name, number = call.name.upper(), call.get(1), call.get(2)
    if call.get(3) == "2":
        return name
    shown = name if call.get(3) == "3" else f"{prefix} {name}"
    return f"{shown} ({number})" if number and call.get(3) != "6" else shown


def authors_and_year(call: Call) -> str:
    *authors, year = call.positional or [""]
    return (
        f"{authors[0]} et al. ({year})" if len(authors) > 2 else f"{' & '.join(authors)} ({year})"
    )


def music_sign(call: Call) -> str:
    return _MUSIC.get(call.get(1), "/".join(call.positional[1:]))
