"""import-linter holds the layers. This holds the files within one."""

from collections import Counter
from graphlib import TopologicalSorter

import grimp

from tests.helpers import REPOSITORY


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("imagenet_wiki", cache_dir=None)
    # The two packages that import their functions on first use name them for the type checker.
    modules = graph.modules - {"imagenet_wiki", "imagenet_wiki.benchmarks"}
    imports = {m: graph.find_modules_directly_imported_by(m) & modules for m in modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(modules)


def test_no_folder_of_the_package_has_over_sixteen_files():
    files = (p for p in (REPOSITORY / "imagenet_wiki").rglob("*.*") if p.suffix != ".pyc")
    assert max(Counter(path.parent for path in files).values()) <= 16
