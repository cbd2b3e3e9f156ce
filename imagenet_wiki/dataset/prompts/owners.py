"""Which class each entry of the user's prompts.json was written for.

A key such as `1` or `crane` fits the classes of many lists. So the class that an entry is first
used for is noted in a file beside it, and the entry serves only that class until it is edited.
"""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from imagenet_wiki.decisions.identity import ClassIdentity
from imagenet_wiki.support import Error, read_text, write_json

OWNERS = "prompts.owners.json"  # in the curation folder
FORMAT = 1


class _OwnersFile(BaseModel):
    format: int
    owners: dict[str, ClassIdentity]  # by `entry_key`


def entry_key(key: str, sentences: Sequence[str]) -> str:
    """Return a name for an entry that changes when the entry is edited."""
    digest = hashlib.sha256("\n".join(sentences).encode(errors="replace")).hexdigest()
    return f"{key} {digest[:12]}"


def read_owners(curation: Path) -> dict[str, ClassIdentity]:
    """Return the class that each entry was written for, by `entry_key`."""
    path = curation / OWNERS
    if not path.exists():
        return {}
    try:
        stored = _OwnersFile.model_validate_json(read_text(path))
    except ValidationError:
        raise Error(
            f"{path} is damaged. Restore it, or delete it and build the list that your prompts "
            "were written for."
        ) from None
    if stored.format > FORMAT:
        raise Error(f"{path} is of a newer imagenet-wiki. Upgrade to read it.")
    return stored.owners


def write_owners(curation: Path, owners: Mapping[str, ClassIdentity]) -> None:
    """Save the class that each entry was written for, if the folder can be written to."""
    stored = _OwnersFile(format=FORMAT, owners=dict(sorted(owners.items())))
    with suppress(PermissionError):  # Someone else's folder can still be read from.
        write_json(curation / OWNERS, stored.model_dump(mode="json"))
