"""`--sort-into`: a folder for each answer, with the doubtful pictures apart.

Nothing is moved, replaced or deleted. A picture that the folder already has stays where it is,
since a person may have dragged it there.
"""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.classifier.answers import NONE_OF_THESE, is_doubtful
from imagenet_wiki.classifier.class_folders import DOUBTFUL_FOLDER, OTHER_FOLDERS, ClassFolders
from imagenet_wiki.classifier.inputs import Input, PictureFile
from imagenet_wiki.support import Error, file_digest, format_count, say
from imagenet_wiki.support.folders import files_under


def pictures_to_sort(inputs: Sequence[Input], folder: Path) -> list[PictureFile]:
    """Return the inputs without an earlier run's copies in `folder`. Refuse what is no file.

    Those copies are among the inputs if `folder` lies within a folder that is being classified.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise Error(f"--sort-into {folder} is not a folder.")
    files = [item for item in inputs if isinstance(item, PictureFile)]
    if len(files) < len(inputs):
        raise Error("--sort-into needs picture files, and not features or pictures in memory.")
    real_folder = folder.resolve()
    outside = [file for file in files if not file.path.parent.resolve().is_relative_to(real_folder)]
    if not outside:
        raise Error(f"--sort-into {folder} holds the pictures themselves. Give another folder.")
    if len(outside) < len(files):
        say(f"Leaving out {format_count(len(files) - len(outside), 'picture')} in {folder}.")
    return outside


def sort_pictures(folder: Path, results: Sequence[Prediction], classes: ClassFolders) -> None:
    """Link or copy each picture that could be read into the subfolder for its answer."""
    readable = [result for result in results if not result.error]
    subfolders = [folder / name for name in [*classes.folder_by_id.values(), *OTHER_FOLDERS]]
    present = _ContentCounter(
        file for subfolder in subfolders if subfolder.is_dir() for file in files_under(subfolder)
    )
    new = [result for result in readable if not present.take(result.image)]
    for result in new:
        _add_file(result.image, folder / _subfolder_for(result, classes))

    if new:
        say(f"Sorted {format_count(len(new), 'picture')} into {folder}.")
    doubtful_count = sum(map(is_doubtful, new))
    if doubtful_count:
        say(f"Check the {doubtful_count:,} in {folder / DOUBTFUL_FOLDER}.")
    if len(new) < len(readable):
        say(
            f"Left in place: {format_count(len(readable) - len(new), 'picture')} that {folder} "
            "already had. To sort afresh, give a new folder."
        )


def _subfolder_for(result: Prediction, classes: ClassFolders) -> str:
    """Return the name of the folder that a picture belongs in."""
    if is_doubtful(result):
        return DOUBTFUL_FOLDER
    return NONE_OF_THESE if result.answer is None else classes.folder_by_id[result.answer]


class _ContentCounter:
    """Some files, counted by their content. A file is read only if its size is asked for."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._unread_by_size: dict[int, list[Path]] = {}
        self._counts: Counter[str] = Counter()
        for file in files:
            if file.is_file():
                self._unread_by_size.setdefault(file.stat().st_size, []).append(file)

    def take(self, file: Path) -> bool:
        """Count off one file with the same content as this, and tell whether there was any left."""
        size = file.stat().st_size
        if size not in self._unread_by_size:
            return False
        self._counts.update(map(file_digest, self._unread_by_size[size]))
        self._unread_by_size[size] = []
        content = file_digest(file)
        self._counts[content] -= 1
        return self._counts[content] >= 0


def _add_file(source: Path, folder: Path) -> None:
    """Put a file into a folder under its own name or, if that is taken, as "name (2).jpg"."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        name = source.name if number == 1 else f"{source.stem} ({number}){source.suffix}"
        try:
            _link_or_copy(source.resolve(), folder / name)
        except FileExistsError:
            continue
        return


def _link_or_copy(source: Path, target: Path) -> None:
    """Make a hard link, which takes no room, or else a copy. Raise if `target` exists."""
    try:
        target.hardlink_to(source)
    except OSError:
        # No link reaches another disk, and some disks have none. This fails if the name is taken.
        target.touch(exist_ok=False)
        try:
            shutil.copy2(source, target)
        except BaseException:
            target.unlink()
            raise
