"""The folder that stands for each class, and the class that a folder stands for."""

import re
from collections import Counter

from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.data.joining import NameIndex
from imagenet_wiki.classifier.answers import NONE_OF_THESE
from imagenet_wiki.support.folders import is_hidden

DOUBTFUL_FOLDER = "doubtful"
# The folders of `--sort-into` that are no class's.
OTHER_FOLDERS = (DOUBTFUL_FOLDER, NONE_OF_THESE)

# What some system forbids in a folder's name.
_FORBIDDEN_CHARACTERS = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
# A name and an id of this length fit in the 255 bytes that file systems allow.
_MAX_NAME_BYTES = 110


class ClassFolders:
    """The classes of a list, by the names of their folders."""

    def __init__(self, classes: list[ClassRow]) -> None:
        self._names = NameIndex(Dataset("", classes))
        self.folder_by_id = _choose_folder_names(classes)
        self._id_by_folder = {folder: wnid for wnid, folder in self.folder_by_id.items()}

    def classes_called(self, folder: str) -> list[str]:
        """Return the ids of the classes that a folder's name may mean, as an id or as a name."""
        if folder in self._id_by_folder:
            return [self._id_by_folder[folder]]
        return self._names.best_matches(folder) if folder else []


def _choose_folder_names(classes: list[ClassRow]) -> dict[str, str]:
    """Name each class's folder after the class. Namesakes gain their ids: "crane (n03126707)".

    No two differ only in letter case, which some file systems ignore.
    """
    plain_names = {row.wnid: _fit_for_folder(row.name) for row in classes}
    uses = Counter(name.casefold() for name in [*plain_names.values(), *OTHER_FOLDERS])
    folders = {}
    for wnid, name in plain_names.items():
        if uses[name.casefold()] > 1:
            name = f"{name} ({_fit_for_folder(wnid)})"
            while uses[name.casefold()]:
                name += "_"
            uses[name.casefold()] += 1
        folders[wnid] = name
    return folders


def _fit_for_folder(text: str) -> str:
    """Return the text as the name of one visible folder, on any system."""
    name = _FORBIDDEN_CHARACTERS.sub("_", text)
    name = name.encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore").strip(" .")
    if not name or is_hidden(name) or _WINDOWS_DEVICE.match(name):
        return f"_{name}"
    return name
