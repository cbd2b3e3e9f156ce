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
# A shell reports 128 plus the signal's number for a program that Ctrl-C ended.
_EXIT_INTERRUPTED = 130
# `--help` lists the commands in this order.
_COMMANDS = (
    build.build,
    classify.classify,
    build.rebuild,
    build.ingest,
    build.indexes,
    export.status,
    matching.show,
    matching.evaluate,
    review.review,
    review.decide,
    export.export,
    diff.diff,
    publish.publish,
    text.text,
)


class _RootCommand(options.CommandGroup):
    def invoke(self, ctx: Any) -> Any:
        """Run the chosen command, and turn an expected failure into one line on stderr."""
        exit_code = 1
        try:
            fit_address_space()
            return super().invoke(ctx)
        except Error as error:
            message = f"Error: {error}"
        except typer.BadParameter as error:  # Typer repeats the value that it refuses.
            error.message = without_secrets(error.message)
            raise
        except BrokenPipeError:
            raise  # `| head` closed our output; Typer exits quietly.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            cause = _DISK_FULL if error.errno == errno.ENOSPC else error.strerror or error
            message = f"Error: {place}{cause}"
        except MemoryError:
            message = "Error: Out of memory. Free some, or give fewer --workers."
        except KeyboardInterrupt:
            message = "Interrupted. Run the same command again to resume."
            exit_code = _EXIT_INTERRUPTED
        say(message)
        raise typer.Exit(exit_code)


app = typer.Typer(cls=_RootCommand, no_args_is_help=True, pretty_exceptions_enable=False)
for _command in _COMMANDS:
    app.command(cls=options.Command)(_command)
app.add_typer(bench.app, name="bench")


def _print_version(is_asked_for: bool) -> None:
    """Print the version and exit, if `--version` was given. Typer calls this in either case."""
    if is_asked_for:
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
