"""Lists and mappings as people keep them: in JSON, in YAML, or in Python that is never run."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.progress import some

_FRONT_MATTER = re.compile(r"---\n(.*?)\n---(?:\n|$)", re.DOTALL)  # of a dataset's card
_ASSIGNMENT = re.compile(r"^[A-Za-z_][\w.]* *(?::[\w\[\], .]+)?= *[\[({]", re.MULTILINE)
_INVALID = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, yaml.YAMLError)
_CHANGES = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "update"}
_BRACKET = re.compile(r"""\s*(\{|[\[(]\s*["'{\[(])""")


def read_literal(path: Path, text: str) -> Any | None:
    """None if the file is in none of these languages. A key that comes twice is refused."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    front = _FRONT_MATTER.match(text)
    if front or suffixes & {".yaml", ".yml"}:
        language, read, text = "YAML", _from_yaml, front[1] if front else text
    elif ".json" in suffixes or _BRACKET.match(text):
        language, read = "JSON or a Python literal", _from_json
    elif ".py" in suffixes or _ASSIGNMENT.search(text):
        language, read = "Python", _from_python
    else:
        return None
    try:
        return read(text) or {}
    except Error as error:
        raise Error(f"{path} {error}") from None
    except _INVALID as error:
        raise Error(f"{path} is not valid {language}: {' '.join(str(error).split())}.") from None


def find_key(file: str, data: Any, keys: Sequence[str]) -> Any:
    """The list or mapping under one of the keys, nearest to the top. None if there is none."""
    level = [("", data)]
    while level := [inner for path, value in level for inner in _inside(path, value)]:
        for key in map(str.lower, keys):
            found = {path: v for path, v in level if path.lower().endswith(f".{key}")}
            if len(set(map(repr, found.values()))) > 1:
                paths = some([path[1:] for path in found])
                raise Error(f"{file} has several lists: {paths}. Choose one with --column.")
            if found:
                return next(iter(found.values()))
    return None


def _inside(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A dataset's card lists its features and configs, each with its name inside it."""
    named = ((v.get("name", v.get("config_name", "")), v) for v in value if isinstance(v, dict))
    pairs = value.items() if isinstance(value, dict) else named if isinstance(value, list) else ()
    return ((f"{path}.{key}", inner) for key, inner in pairs if isinstance(inner, list | dict))


def _check_keys(keys: Iterable[object]) -> None:
    for key, count in Counter(map(str, keys)).most_common(1):
        if count > 1:
            raise Error(f"has the key {key!r} twice, so one of them would be lost.")


class _Loader(yaml.BaseLoader):
    """Every value is a string, so that a class named `no` stays one."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        _check_keys(key.value for key, _ in node.value)
        return super().construct_mapping(node, deep)

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # A few lines of them can stand for gigabytes.
            self.aliases = getattr(self, "aliases", 0) + 1
            if self.aliases > 20:
                raise Error("has over 20 aliases, too many to be a list of classes.")
        return super().compose_node(parent, index)


def _from_yaml(text: str) -> Any:
    return yaml.load(text, _Loader)


def _from_json(text: str) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        _check_keys(key for key, _ in pairs)
        return dict(pairs)

    try:
        return json.loads(text, object_pairs_hook=mapping)
    except json.JSONDecodeError:
        with suppress(SyntaxError, ValueError):  # What `print` writes of a list or a dict.
            return _value(ast.parse(text.strip(), mode="eval").body)
        raise


def _from_python(text: str) -> dict[str, Any]:
    """Each variable that is set to a list, tuple or dict, and is never changed."""
    tree, found = ast.parse(text), {}
    changes = Counter(
        ast.unparse(node.value if isinstance(node, ast.Attribute) else node)
        for node in ast.walk(tree)
        if (isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Name))
        or (isinstance(node, ast.Attribute) and node.attr in _CHANGES)
    )
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            with suppress(ValueError):
                if not name.startswith("__") and isinstance(
                    value := _value(node.value), list | dict
                ):
                    if changes[name] > 1:
                        raise Error(f"changes {name} after setting it, and is not run.")
                    found[name.rpartition(".")[2]] = value
    return found


def _value(node: ast.expr) -> Any:
    """In JSON's types."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.Set):
            raise Error("has a set, which has no order to give the labels. Make it a list.")
        if isinstance(inner, ast.Dict):
            _check_keys(ast.literal_eval(key) for key in inner.keys if key)
    return json.loads(json.dumps(ast.literal_eval(node), default=str))
