"""import-linter holds the layers. This holds the files within one."""

from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("imagenet_wiki", cache_dir=None)
    modules = graph.modules
    imports = {m: graph.find_modules_directly_imported_by(m) & modules for m in modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(modules)
