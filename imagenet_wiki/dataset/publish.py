"""Uploading an export to the Hugging Face Hub, in one commit."""

import hashlib
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub.constants import ENDPOINT
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from imagenet_wiki.dataset.addresses import without_private_addresses
from imagenet_wiki.dataset.card import with_hub_address
from imagenet_wiki.dataset.card_file import CARD, OUR_KEY, Card, read_metadata
from imagenet_wiki.dataset.card_languages import check_languages
from imagenet_wiki.dataset.folder import DATA_FILE, LOCK, has_its_lock, is_intact
from imagenet_wiki.dataset.lock import read_lock
from imagenet_wiki.dataset.remembered import remembered_out
from imagenet_wiki.sources.source import MADE_UP
from imagenet_wiki.support import (
    DEFAULT_WORK_FOLDER,
    Error,
    is_offline,
    read_text,
    say,
    warn,
    write_text,
)
from imagenet_wiki.support.logins import without_secrets
from imagenet_wiki.work_folder import curation_for

_TAG = re.compile(r"[A-Za-z0-9]+([._-][A-Za-z0-9]+)*")
# The default tag is the start of the source's name, and that of the card's hash.
_TAG_SOURCE_CHARACTERS = 60
_TAG_HEX_DIGITS = 8
_UNAUTHORISED_STATUSES = (401, 403)
_EXPORT_AGAIN = "Run `imagenet-wiki export` again, with --force to replace a file that you edited."
_LOG_IN = "Run `hf auth login`, or set HF_TOKEN, with a token that may write."


@dataclass(frozen=True)
class Publication:
    """What was uploaded, or would be."""

    repository: str
    tag: str
    files: dict[str, int]  # the size, by path
    removed: tuple[str, ...] = ()  # the data files of an earlier version
    url: str = ""  # empty after a dry run


def publish(
    repository: str,
    *,
    out: str | Path | None = None,
    private: bool = False,
    tag: str | None = None,
    dry_run: bool = False,
    offline: bool = False,
) -> Publication:
    """Upload the export in `out` as OWNER/NAME. A dry run checks it, and opens no connection."""
    out = remembered_out(DEFAULT_WORK_FOLDER) if out is None else Path(out)
    _check_name(repository)
    if tag is not None and not _TAG.fullmatch(tag):
        raise Error(f"--tag {tag} is not a tag. Use letters and digits, joined by . _ or -.")
    metadata = read_metadata(out)
    if metadata is None:
        raise Error(
            f"{out} is not a dataset that imagenet-wiki exported. Run `imagenet-wiki build` first, "
            "or name the dataset's folder with --out."
        )
    check_languages(metadata, out / CARD)
    about = metadata[OUR_KEY]
    card_on_disk = read_text(out / CARD)
    address = without_secrets(f"{ENDPOINT}/datasets/{repository}")
    # The whole file is taken for prose, so that its YAML stays as the user wrote it.
    card = with_hub_address(Card({}, card_on_disk), address).prose
    sizes = {CARD: len(card.encode())}
    for name in (*_data_files(out, metadata), *_lock_file(out, metadata)):
        sizes[name] = (out / name).stat().st_size
    plan = Publication(repository, tag or _default_tag(card, about), sizes)
    _say_caveats(out, about)
    if dry_run:
        return plan
    if is_offline(offline):
        raise Error("--offline forbids an upload. Leave it out, or look first with --dry-run.")
    if not hub.get_token():
        raise Error(f"There is no Hugging Face token. {_LOG_IN}")
    try:
        _have_card_checked(card, out / CARD)
        publication = _upload(plan, out, card, private, is_own_tag=tag is not None)
    except HfHubHTTPError as error:
        status = error.response.status_code
        advice = _LOG_IN if status in _UNAUTHORISED_STATUSES else "Run the same command again."
        reason = " ".join((error.server_message or error.response.reason_phrase).split())
        raise Error(f"The Hub refused {repository} ({status}: {reason}). {advice}") from None
    except (httpx2.HTTPError, OSError, RuntimeError, ValueError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise Error(f"The upload to {ENDPOINT} failed: {cause}.") from None
    # A card that was edited during the upload stays as it is.
    if card != card_on_disk and read_text(out / CARD) == card_on_disk:
        _rewrite_keeping_time(out / CARD, card)
    return publication


def _rewrite_keeping_time(path: Path, text: str) -> None:
    """Replace a card's text but not its time of change, which says when the export was made."""
    before = path.stat()
    write_text(path, text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def _say_caveats(out: Path, about: dict[str, Any]) -> None:
    """Say what a user should know before publishing. `about` is our part of the card."""
    if about.get("published_correspondences"):
        say(
            "This dataset is built on Bujwid and Sullivan's correspondences. Its card credits "
            "them; their repository states no licence for the list."
        )
    if MADE_UP in read_text(out / CARD):
        warn("This dataset's articles are the made-up ones of the sample.")
    logs = curation_for(DEFAULT_WORK_FOLDER, None).glob("*.jsonl")
    newer_logs = [log for log in logs if log.stat().st_mtime > (out / CARD).stat().st_mtime]
    if newer_logs:
        warn(f"{newer_logs[0]} has changed since this export. To include that, run `export` first.")


def _have_card_checked(card: str, path: Path) -> None:
    """Raise Error if the Hub refuses a card's text. Asking first leaves no empty repository."""
    try:
        hub.DatasetCard(card).validate(repo_type="dataset")
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise Error(f"The Hub refuses the YAML of {path}, so nothing was sent: {cause}") from None


def _upload(
    plan: Publication, out: Path, card: str, private: bool, is_own_tag: bool
) -> Publication:
    """Create the repository if need be, commit the files and tag them. Return what was done.

    `card` is the text to upload as the card. `is_own_tag` says that the user chose the tag, which
    must then be new.
    """
    api = hub.HfApi()
    name = plan.repository
    if not private:
        say(
            f"Unless {name} exists already, it will be created as a public repository, which "
            "anyone can read. --private makes it private."
        )
    url = api.create_repo(name, repo_type="dataset", private=private, exist_ok=True)
    # Creating a repository that exists leaves it as public as it was.
    if private and not api.dataset_info(name).private:
        raise Error(f"{name} exists, and is public. Make it private on the Hub, or drop --private.")
    if is_own_tag:
        tags = [tag.name for tag in api.list_repo_refs(name, repo_type="dataset").tags]
        if plan.tag in tags:
            raise Error(
                f"{name} already has the tag {plan.tag}, which stays. Choose another --tag."
            )
    present = api.list_repo_files(name, repo_type="dataset")
    stale = sorted(set(filter(DATA_FILE.fullmatch, present)) - plan.files.keys())
    say(f"Uploading {out} to {url}...")
    commit = api.create_commit(
        name,
        [
            hub.CommitOperationAdd(CARD, card.encode()),
            *(hub.CommitOperationAdd(path, out / path) for path in plan.files if path != CARD),
            *map(hub.CommitOperationDelete, stale),
        ],
        commit_message=f"Publish {plan.tag}",
        repo_type="dataset",
    )
    # The default tag is a hash of the content: where it exists, it already names this version.
    api.create_tag(
        name, tag=plan.tag, revision=commit.oid, repo_type="dataset", exist_ok=not is_own_tag
    )
    return replace(plan, removed=tuple(stale), url=str(url))


def _check_name(repository: str) -> None:
    """Raise Error unless this is a valid name of a repository on the Hub, with its owner."""
    try:
        validate_repo_id(repository)
        is_valid = "/" in repository
    except HFValidationError:
        is_valid = False
    if not is_valid:
        raise Error(f"{repository} is not OWNER/NAME, such as my-lab/imagenet-wiki.")


def _data_files(out: Path, metadata: dict[str, Any]) -> list[str]:
    """Return the data files that the card lists. Raise Error if one is missing or has changed."""
    try:
        names = [file["path"] for config in metadata["configs"] for file in config["data_files"]]
    except (LookupError, TypeError):
        raise Error(f"{out / CARD} no longer lists the data files. {_EXPORT_AGAIN}") from None
    for name in map(str, names):
        if not (DATA_FILE.fullmatch(name) and (out / name).is_file()):
            raise Error(
                f"{out / CARD} lists {name}, which is no data file of the export. "
                f"If you added it, take it out of the card. Otherwise: {_EXPORT_AGAIN}"
            )
        if not is_intact(out, name):
            raise Error(f"{out / name} has changed since it was exported. {_EXPORT_AGAIN}")
    return names


def _lock_file(out: Path, metadata: dict[str, Any]) -> list[str]:
    """Return the lock file's name, if the export has one. Raise Error if it is unfit to publish."""
    if "lock" not in metadata[OUR_KEY]:
        return []
    if not has_its_lock(out, metadata):
        raise Error(f"{out / LOCK} is missing, or has changed. {_EXPORT_AGAIN}")
    # Earlier releases recorded the wiki's address as it was given.
    lock = read_lock(out)
    addresses = " ".join([lock.origin.api, *lock.extras.apis.values()])
    if without_private_addresses(lock) != lock or without_secrets(addresses) != addresses:
        raise Error(
            f"{out / LOCK} holds a login, or the address of a wiki that may be private. Run "
            "`imagenet-wiki build` again, with --public-wiki if the address may be known."
        )
    return [LOCK]


def _default_tag(card: str, about: dict[str, Any]) -> str:
    """Return a tag made of the source's name and the hash of the card's text.

    The card names each data file by its hash, so the card's hash stands for the whole export.
    """
    words = re.findall("[A-Za-z0-9]+", str(about.get("source", ""))[:_TAG_SOURCE_CHARACTERS])
    return "-".join([*words, hashlib.sha256(card.encode()).hexdigest()[:_TAG_HEX_DIGITS]])
