"""The `imagenet-wiki` command. Commands import the library when they run, to keep --help quick."""

import errno
from typing import Annotated, Any

import typer

from imagenet_wiki import __version__
from imagenet_wiki.cli import (
    bench,
    build,
    classify,
    diff,
    export,
    matching,
    options,
    publish,
    review,
    text,
)
from imagenet_wiki.support import Error, say
from imagenet_wiki.support.logins import without_secrets
from imagenet_wiki.support.memory import fit_address_space

_DISK_FULL = "No space left on the disk. Make room, and run the same command again to resume."


class _Commands(options.CommandGroup):
    def invoke(self, ctx: Any) -> Any:
        """Turn an expected failure into one line on stderr."""
        try:
            fit_address_space()
            return super().invoke(ctx)
        except Error as error:
            message, code = f"Error: {error}", 1
        except typer.BadParameter as error:  # Typer repeats the value that it refuses.
            error.message = without_secrets(error.message)
            raise
        except BrokenPipeError:
            raise  # `| head` closed our output; Typer exits quietly.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            cause = _DISK_FULL if error.errno == errno.ENOSPC else error.strerror or error
            message, code = f"Error: {place}{cause}", 1
        except MemoryError:
            message, code = "Error: Out of memory. Free some, or give fewer --workers.", 1
        except KeyboardInterrupt:
            message, code = "Interrupted. Run the same command again to resume.", 130

        say(message)
        raise typer.Exit(code)


app = typer.Typer(cls=_Commands, no_args_is_help=True, pretty_exceptions_enable=False)
for _command in (
    *(
        build.build,
        classify.classify,
        build.rebuild,
        build.ingest,
        build.indexes,
        export.status,
        matching.show,
    ),
    *(matching.evaluate, review.review, review.decide, export.export, diff.diff, publish.publish),
    text.text,
):
    app.command(cls=options.Command)(_command)
app.add_typer(bench.app, name="bench")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Tie ImageNet classes to their Wikipedia articles, and export a Hugging Face dataset.

    Try: imagenet-wiki build --dump sample
    """
