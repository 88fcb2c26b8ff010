"""Run as `python -m deploy.bundled`. Needs pip, npm, apt-get, micromamba, R and DIAMOND."""

import argparse
from importlib import import_module
from pathlib import Path

from platformdirs import user_cache_path

from deploy.bundled.packages import Packages

SOURCES = Path(__file__).parents[2] / "services/genekin/bundled/sources"

# Modules with a function `write`, in order: a later one reads the files of an earlier one.
PARTS = [
    *("human", "proteins", "knowledge", "animals", "worm", "yeast", "ecoli"),
    *("orthologs", "ontology", "motifs"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--out", type=Path, default=SOURCES)
    parser.add_argument("--cache", type=Path, default=user_cache_path("genekin") / "packages")
    options = parser.parse_args()

    packages = Packages(options.cache)
    for name in PARTS:
        if name in options.only:
            print(f"Writing {name}", flush=True)
            import_module(f"deploy.bundled.{name}").write(packages, options.out)


main()
