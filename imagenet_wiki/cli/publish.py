"""publish."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from imagenet_wiki.cli import options as o


def publish(
    repository: Annotated[
        str, Argument(metavar="OWNER/NAME", help="The dataset's name on the Hub.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The exported dataset.")] = o.OUT,
    private: Annotated[bool, Option("--private", help="Keep the repository private.")] = False,
    tag: Annotated[
        str | None, Option(metavar="NAME", help="This version's tag.", show_default="SOURCE-HASH")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the files, and send nothing.")] = False,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Upload the exported dataset to the Hugging Face Hub.

    Example: imagenet-wiki publish my-lab/imagenet-wiki --dry-run
    """
    from dataclasses import asdict

    from rich.filesize import decimal

    from imagenet_wiki.dataset.publish import publish

    done = publish(repository, out=out, private=private, tag=tag, dry_run=dry_run, offline=offline)
    if json:
        o.print_json(asdict(done))
        return
    for path, size in done.files.items():
        print(f"{decimal(size):>10}  {path}")
    for path in done.removed:
        print(f"{'removed':>10}  {path}")
    if dry_run:
        seen = "private" if private else "public"
        print(f"Would publish {done.repository} ({seen} if new) as {done.tag}. Nothing was sent.")
    else:
        print(f"Published {done.url} as {done.tag}.")
