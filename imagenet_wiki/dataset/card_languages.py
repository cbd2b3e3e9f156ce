"""The languages in a dataset's card, in the form that the Hugging Face Hub takes.

The Hub refuses a card unless each entry under `language:` is an ISO 639 code of two or three
letters. A longer tag, such as `be-tarask`, belongs under `language_bcp47:`.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from imagenet_wiki.support import Error
from imagenet_wiki.wiki.language_codes import standard_code

# The Hub takes these two words as well as codes.
_HUB_LANGUAGE = re.compile(r"[a-z]{2,3}|code|multilingual")
# These Wikipedias' codes are no valid tags. MediaWiki gives their pages these in their place.
_TAGS = {
    "cbk-zam": "cbk",
    "map-bms": "jv-x-bms",
    "nrm": "nrf",
    "roa-tara": "nap-x-tara",
    "simple": "en-simple",
}


def language_metadata(codes: Iterable[str]) -> dict[str, list[str]]:
    """Return the keys of a card's YAML that list these Wikipedias' languages."""
    tags = list(dict.fromkeys(_TAGS.get(code, standard_code(code)) for code in codes))
    languages = dict.fromkeys(tag.partition("-")[0] for tag in tags)
    metadata = {"language": [code for code in languages if _HUB_LANGUAGE.fullmatch(code)]}
    longer_tags = [tag for tag in tags if "-" in tag]
    if longer_tags:
        metadata["language_bcp47"] = longer_tags
    return metadata


def check_languages(metadata: Mapping[str, Any], card: Path) -> None:
    """Raise Error if the Hub would refuse what the YAML of `card` has under `language:`."""
    listed = metadata.get("language") or []
    for entry in listed if isinstance(listed, list) else [listed]:
        if entry is False:
            raise Error(f"{card}: YAML reads `no` as false. Put that language's code in quotes.")
        if not _HUB_LANGUAGE.fullmatch(str(entry)):
            raise Error(
                f"{card} lists {entry} under `language:`, where the Hub takes only codes of two or "
                "three letters. Move it to `language_bcp47:`, or run `imagenet-wiki export` again."
            )
