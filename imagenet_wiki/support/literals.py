"""Reading lists and mappings as people keep them: in JSON, in YAML, or in Python that is never run.

The private functions raise Error with a message that lacks its subject, such as "has a set".
`read_literal` puts the file's path before it.
"""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from imagenet_wiki.support.messages import Error, join_first_few

# The YAML between two `---` lines at the top of a Markdown file, such as a dataset's card.
_FRONT_MATTER = re.compile(r"---\n(.*?)\n---(?:\n|$)", re.DOTALL)
# The start of a mapping, or of a list or tuple whose first item is a string or a container.
_OPENING_BRACKET = re.compile(r"""\s*(\{|[\[(]\s*["'{\[(])""")
# A line of Python such as `NAMES = [` or `self.names: list[str] = (`.
_ASSIGNMENT = re.compile(r"^[A-Za-z_][\w.]* *(?::[\w\[\], .]+)?= *[\[({]", re.MULTILINE)

_PARSE_ERRORS = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, yaml.YAMLError)
_MUTATING_METHODS = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "update"}
# A few lines of YAML aliases can stand for gigabytes.
_MAX_YAML_ALIASES = 20


def read_literal(path: Path, text: str) -> Any | None:
    """Parse a file's text as YAML, JSON or Python. Return None if it is in none of the three.

    The suffix of `path`, or else the look of the text, tells the language. A Python program gives a
    dict of its variables. A key that comes twice in a mapping is an Error.
    """
    suffixes = {suffix.lower() for suffix in path.suffixes}
    front_matter = _FRONT_MATTER.match(text)
    if front_matter:
        text = front_matter[1]
    if front_matter or suffixes & {".yaml", ".yml"}:
        language = "YAML"
        parse = _parse_yaml
    elif ".json" in suffixes or _OPENING_BRACKET.match(text):
        language = "JSON or a Python literal"
        parse = _parse_json
    elif ".py" in suffixes or _ASSIGNMENT.search(text):
        language = "Python"
        parse = _parse_python
    else:
        return None
    try:
        return parse(text) or {}
    except Error as error:
        raise Error(f"{path} {error}") from None
    except _PARSE_ERRORS as error:
        cause = " ".join(str(error).split())
        raise Error(f"{path} is not valid {language}: {cause}.") from None


def find_nested_container(file: str, data: Any, keys: Sequence[str]) -> Any:
    """Return the list or mapping that lies under one of `keys`, at any depth of `data`, or None.

    The one nearest the top wins, and at equal depth the earlier key. A key may be a dotted path,
    and its case is ignored. If it leads to several different values, the Error names `file`.
    """
    level = list(_nested_containers("", data))
    while level:
        for key in keys:
            ending = f".{key.lower()}"
            matches = {path: value for path, value in level if path.lower().endswith(ending)}
            if len(set(map(repr, matches.values()))) > 1:
                paths = join_first_few([path.removeprefix(".") for path in matches])
                raise Error(f"{file} has several lists: {paths}. Choose one with --column.")
            if matches:
                return next(iter(matches.values()))
        level = [child for path, value in level for child in _nested_containers(path, value)]
    return None


def _nested_containers(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield each list or mapping directly inside `value`, after its dotted path.

    `path` is that of `value` itself. A mapping in a list goes by its `name` or `config_name`, since
    that is how a dataset's card lists its features and configs.
    """
    if isinstance(value, dict):
        for key, child in value.items():
            if isinstance(child, list | dict):
                yield f"{path}.{key}", child
    elif isinstance(value, list):
        for child in value:
            if isinstance(child, dict):
                name = child.get("name", child.get("config_name", ""))
                yield f"{path}.{name}", child


def _refuse_repeated_keys(keys: Iterable[object]) -> None:
    """Raise Error if two of a mapping's keys are the same when written as text."""
    counts = Counter(map(str, keys))
    if counts.total() > len(counts):
        [(key, _)] = counts.most_common(1)
        raise Error(f"has the key {key!r} twice, so one of them would be lost.")


class _StringLoader(yaml.BaseLoader):
    """A YAML loader that reads every value as a string, so that a class named `no` stays "no"."""

    _alias_count = 0

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """Build a mapping as PyYAML does, but refuse a repeated key."""
        _refuse_repeated_keys(key.value for key, _ in node.value)
        return super().construct_mapping(node, deep)

    def compose_node(self, parent: Any, index: Any) -> Any:
        """Read the next node as PyYAML does, but refuse a file with too many aliases."""
        if self.check_event(yaml.AliasEvent):
            self._alias_count += 1
            if self._alias_count > _MAX_YAML_ALIASES:
                raise Error(
                    f"has over {_MAX_YAML_ALIASES} aliases, too many to be a list of classes."
                )
        return super().compose_node(parent, index)


def _parse_yaml(text: str) -> Any:
    return yaml.load(text, _StringLoader)


def _parse_json(text: str) -> Any:
    """Parse JSON, or else a list or a dict as Python's `print` writes it."""

    def make_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        _refuse_repeated_keys(key for key, _ in pairs)
        return dict(pairs)

    try:
        return json.loads(text, object_pairs_hook=make_dict)
    except json.JSONDecodeError:
        with suppress(SyntaxError, ValueError):
            return _literal_value(ast.parse(text.strip(), mode="eval").body)
        raise


def _parse_python(text: str) -> dict[str, Any]:
    """Return the variables that a program sets to a literal list, tuple or dict, by name.

    `self.names` goes by `names`. A variable that is changed afterwards is an Error, since we cannot
    know its final value without running the program.
    """
    tree = ast.parse(text)
    write_counts = _count_writes(tree)
    variables = {}
    for name, expression in _assignments(tree):
        if name.startswith("__"):
            continue
        try:
            value = _literal_value(expression)
        except ValueError:
            # The value is computed, and not a literal.
            continue
        if not isinstance(value, list | dict):
            continue
        if write_counts[name] > 1:
            raise Error(f"changes {name} after setting it, and is not run.")
        variables[name.rpartition(".")[2]] = value
    return variables


def _assignments(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """Yield the target, as text, and the expression of every assignment in a program."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            yield ast.unparse(node.targets[0]), node.value
        elif isinstance(node, ast.AnnAssign) and node.value:
            yield ast.unparse(node.target), node.value


def _count_writes(tree: ast.Module) -> Counter[str]:
    """Count how often each variable is assigned, or changed by a method such as `append`."""
    counts: Counter[str] = Counter()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            counts[node.id] += 1
        elif isinstance(node, ast.Attribute) and node.attr in _MUTATING_METHODS:
            counts[ast.unparse(node.value)] += 1
    return counts


def _literal_value(expression: ast.expr) -> Any:
    """Return the value of a Python literal in JSON's types: tuples become lists, and keys strings.

    Raises ValueError if the expression is not a literal.
    """
    for node in ast.walk(expression):
        if isinstance(node, ast.Set):
            raise Error("has a set, which has no order to give the labels. Make it a list.")
        if isinstance(node, ast.Dict):
            _refuse_repeated_keys(ast.literal_eval(key) for key in node.keys if key)
    return json.loads(json.dumps(ast.literal_eval(expression), default=str))
