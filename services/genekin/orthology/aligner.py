"""Protein alignment by DIAMOND or BLAST+, whichever is installed."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from genekin.base.errors import InputError, MissingDataError, UnavailableError, choose
from genekin.base.kernels import thread_count

MAX_EVALUE = "1e-5"
_FEW_QUERIES = 200
# In order of preference, with the programs that each needs.
ALIGNERS = {"diamond": ["diamond"], "blast": ["blastp", "makeblastdb"]}


class Alignment(NamedTuple):
    # Places in the two lists of sequences.
    query: int
    subject: int
    # The other ten columns of BLAST's tabular format, as the aligner wrote them.
    figures: list[str]

    @property
    def identity(self) -> float:
        return float(self.figures[0]) / 100

    @property
    def query_residues(self) -> int:
        return int(self.figures[5]) - int(self.figures[4]) + 1

    @property
    def bits(self) -> float:
        return float(self.figures[9])


def installed() -> list[str]:
    return [name for name, programs in ALIGNERS.items() if all(map(shutil.which, programs))]


def find_aligner(name: str = "") -> str:
    """The aligner that is named, or else the fastest that is installed."""
    wanted = [choose("aligner", name, ALIGNERS)] if name else list(ALIGNERS)
    for aligner in installed():
        if aligner in wanted:
            return aligner
    programs = " or ".join(f"`{ALIGNERS[aligner][0]}`" for aligner in wanted)
    raise MissingDataError(
        f"Aligning proteins needs {programs} on the PATH. Debian and Ubuntu have the packages "
        "diamond-aligner and ncbi-blast+; Bioconda and Homebrew have diamond and blast."
    )


def align(
    queries: Sequence[str],
    subjects: Sequence[str],
    aligner: str,
    *,
    hits: int,
    seconds: float | None = None,
) -> Iterator[Alignment]:
    """Each query's best alignment with each of up to `hits` subjects."""
    with TemporaryDirectory(prefix="genekin-") as scratch:
        folder = Path(scratch)
        # Sequences go by number, since each aligner rewrites names in its own way.
        for file, sequences in (("queries.faa", queries), ("subjects.faa", subjects)):
            records = (f">p{number}\n{sequence}\n" for number, sequence in enumerate(sequences))
            (folder / file).write_text("".join(records))
        for command in _commands(aligner, hits, len(queries)):
            _run(command.split(), folder, seconds)
        with (folder / "hits.tsv").open() as lines:
            for query, subject, *figures in map(str.split, lines):
                yield Alignment(int(query[1:]), int(subject[1:]), figures)


def _commands(aligner: str, hits: int, queries: int) -> list[str]:
    if aligner == "diamond":
        # With few queries, indexing only them takes a tenth of the time.
        indexing = "--algo 1" if queries <= _FEW_QUERIES else "--index-chunks 1"
        return [
            "diamond makedb --quiet --in subjects.faa --db subjects --threads 1",
            f"diamond blastp --quiet --sensitive --query queries.faa --db subjects --out hits.tsv"
            f" --evalue {MAX_EVALUE} --max-target-seqs {hits} --threads {thread_count()}"
            f" {indexing}",
        ]
    return [
        "makeblastdb -dbtype prot -in subjects.faa -out subjects",
        f"blastp -query queries.faa -db subjects -out hits.tsv -outfmt 6 -max_hsps 1"
        f" -evalue {MAX_EVALUE} -max_target_seqs {hits} -num_threads {thread_count()}",
    ]


def _run(command: list[str], folder: Path, seconds: float | None) -> None:
    try:
        subprocess.run(
            command, cwd=folder, check=True, capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise UnavailableError(
            f"Aligning took over {seconds:g} seconds, which is the limit. Send fewer sequences."
        ) from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.strip()[-300:] or f"exit status {error.returncode}"
        raise InputError(f"{command[0]} failed: {said}") from None
