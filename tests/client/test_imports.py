"""No module needs one that needs it, not even inside a function or for its annotations."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_source_has_no_import_cycle():
    files = {
        ".".join(file.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__"): file
        for top in ("services", "shared")
        for file in (ROOT / top).rglob("*.py")
    }

    def imported_by(file):
        for node in ast.walk(ast.parse(file.read_text())):
            for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in files else node.module

    graph = {name: set(imported_by(file)) for name, file in files.items()}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("genekin.client.client") < order.index("genekin.cli.main")
