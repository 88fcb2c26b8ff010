"""Run as `python -m deploy.bundled`. Needs pip, npm, apt-get, micromamba, R and DIAMOND."""

import argparse
from pathlib import Path

from platformdirs import user_cache_path

from deploy.bundled import (
    animals,
    ecoli,
    human,
    knowledge,
    motifs,
    ontology,
    orthologs,
    proteins,
    worm,
    yeast,
)
from deploy.bundled.packages import Packages

SOURCES = Path(__file__).parents[2] / "services/genekin/bundled/sources"

# In order: a later part reads the files of an earlier one.
PARTS = {
    "human": human.write,
    "proteins": proteins.write,
    "knowledge": knowledge.write,
    "animals": animals.write,
    "worm": worm.write,
    "yeast": yeast.write,
    "ecoli": ecoli.write,
    "orthologs": orthologs.write,
    "ontology": ontology.write,
    "motifs": motifs.write,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--out", type=Path, default=SOURCES)
    parser.add_argument("--cache", type=Path, default=user_cache_path("genekin") / "packages")
    options = parser.parse_args()

    packages = Packages(options.cache)
    for name, write in PARTS.items():
        if name in options.only:
            print(f"Writing {name}", flush=True)
            write(packages, options.out)


main()
