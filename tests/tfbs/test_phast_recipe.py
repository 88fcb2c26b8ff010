"""Runs the recipe of docs/motifs.md, as it is printed there."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

PAGE = Path(__file__).parents[2] / "docs" / "motifs.md"
SPECIES = ("sacCer3", "sacPar", "sacMik", "sacBay")
LENGTH = 2000


def alignment(chrom, rng):
    """Each species descends from the last. Both halves hold a site; the first is conserved."""
    bases = rng.choice(list("ACT"), LENGTH)
    bases[500:504] = bases[1500:1504] = list("AACG")
    reference, lines = "".join(bases), ["##maf version=1", "a score=0"]
    for species in SPECIES:
        lines.append(f"s {species}.{chrom} 0 {LENGTH} + {LENGTH} {''.join(bases)}")
        mutated = rng.random(LENGTH) < 0.4
        mutated[470:530], mutated[1500:1504] = False, True
        bases = np.where(mutated, rng.choice(list("ACGT"), LENGTH), bases)
    return reference, "\n".join(lines) + "\n\n"


@pytest.mark.skipif(not shutil.which("phastCons"), reason="needs phast: apt install phast")
def test_the_recipe_gives_a_track_that_marks_the_conserved_site(tmp_path, corpus_of):
    rng, promoters, regions = np.random.default_rng(0), {}, ""
    (tmp_path / "alignments").mkdir()
    for gene, chrom in {"g0": "chrI", "g1": "chrII"}.items():
        promoters[gene], maf = alignment(chrom, rng)
        (tmp_path / "alignments" / f"{chrom}.maf").write_text(maf)
        regions += f"{chrom}\t0\t{LENGTH}\t{gene}\t0\t+\n"
    page = PAGE.read_text()
    (tmp_path / "tree.nh").write_text(re.search(r"`(\(.*\);)`", page)[1])
    (recipe,) = (
        block for block in re.findall(r"```sh\n(.*?)```", page, re.S) if "phyloFit" in block
    )
    subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, check=True)

    track = (tmp_path / "conservation.wig").read_text()
    kin = corpus_of(promoters, promoter_regions=regions, conservation=track)
    sites = kin.motifs(list(promoters), sites=True, min_score=1).sites
    assert [site.start for site in sites] == [500, 1500] * 2
    assert [round(site.conservation) for site in sites] == [1, 0] * 2
