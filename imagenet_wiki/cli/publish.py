"""The command `publish`, which uploads an export to the Hugging Face Hub."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import imagenet_wiki
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option


@o.takes(
    option("--out", Path | None, None, "The dataset to upload.", "DIR", show_default="the build's"),
    option("--private", bool, False, "Make a new repository private, and refuse a public one."),
    option(
        "--tag", str | None, None, "A name for this version.", "NAME", show_default="SOURCE-HASH"
    ),
    option("--dry-run", bool, False, "List the files, and send nothing."),
    o.OFFLINE | o.JSON,
)
def publish(
    repository: Annotated[str, Argument(metavar="OWNER/NAME", help="The Hub repository.")],
    json: bool,
    **options: Any,
) -> None:
    """Upload the exported dataset to the Hugging Face Hub.

    Example: imagenet-wiki publish my-lab/imagenet-wiki --dry-run
    """
    from rich.filesize import decimal

    publication = imagenet_wiki.publish(repository, **options)
    lines = [f"{decimal(size):>10}  {path}" for path, size in publication.files.items()]
    lines += [f"{'removed':>10}  {path}" for path in publication.removed]
    if options["dry_run"]:
        visibility = "private" if options["private"] else "public"
        lines.append(
            f"Would publish {publication.repository} ({visibility} if new) as {publication.tag}. "
            "Nothing was sent."
        )
    else:
        lines.append(f"Published {publication.url} as {publication.tag}.")
    o.print_result(json, asdict(publication), *lines)
