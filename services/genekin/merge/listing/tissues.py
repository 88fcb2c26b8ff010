"""Where genes are expressed, as far as the titles of samples tell."""

import re
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.errors import InputError
from genekin.base.memo import kept_with_first
from genekin.base.wording import examples
from genekin.corpus.corpus import Corpus, Species
from genekin.corpus.peaks import Peaks
from genekin.corpus.studies import Study

# One transcript, or one read, in a million: log2(1 + 1).
_DETECTED = 1
# Under a hundredth of a gene's own peak, reads are likely to have come from another sample.
_BLEED = np.log2(100)
# Titles name tissues or conditions, and not just numbered samples, when this many differ in words.
_LEAST_WORDINGS = 4
_SAMPLES_AT_ONCE = 64
# Atlases title these organs' samples by their parts alone.
_ORGANS = {
    "brain": "amygdala cerebellum cerebral ganglia hippocampus hippocampal hypothalamus thalamus",
    "intestine": "colon duodenum ileum jejunum rectum",
}


class Expressed(NamedTuple):
    # Over the source's rankable genes.
    genes: Mask
    # Where that was read: the source, or the nearest species that has such samples.
    species: str
    samples: int
    studies: tuple[str, ...]


@kept_with_first(32)
def expressed_in(corpus: Corpus, source: Species, tissue: str) -> Expressed:
    """A gene counts when half of the studies detect it in a quarter of their matching samples."""
    wanted = _words(tissue)
    for species in _by_kinship(corpus, source):
        matches = [(study, _matching(study, wanted)) for study in _with_levels(species)]
        if matches := [(study, samples) for study, samples in matches if samples]:
            balance, seen = np.zeros((2, species.rankable + 1), int)
            for study, samples in matches:
                balance[study.rows] += np.where(_detected(study, samples) >= 0.25, 1, -1)
                seen[study.rows] = 1
            genes = ((balance >= 0) & (seen > 0))[_counterparts(source, species)]
            count = sum(len(samples) for _, samples in matches)
            return Expressed(genes, species.name, count, tuple(s.info.name for s, _ in matches))
    studies = [study for one in _by_kinship(corpus, source) for study in _atlases(one)]
    titles = examples(dict.fromkeys(title for study in studies for title in study.samples), 8)
    raise InputError(
        f"No sample with expression levels has {tissue[:80]!r} in its title or its study's tags. "
        + (f"Titles are such as: {titles}." if titles else "Give a study `samples` or `tags`.")
    )


@kept_with_first(64)
def peak_titles(corpus: Corpus, source: Species) -> tuple[list[str], Ints]:
    """Titles, and for each rankable gene the one where it is most expressed, or -1."""
    for species in _by_kinship(corpus, source):
        if species.peaks.titles:
            suffix = f" (its {species.name} ortholog)" * (species is not source)
            samples = np.append(species.peaks.samples, -1)[_counterparts(source, species)]
            return [title + suffix for title in species.peaks.titles], samples
        if species.expression:
            break
    return [], np.full(source.rankable, -1)


def find_peaks(species: Species) -> Peaks:
    """Units differ between studies, so each names its own top sample for a gene.

    Of those, the one where the gene outranks the largest share of other genes is kept.
    """
    titles: list[str] = []
    samples, best = np.full(species.rankable, -1, np.int32), np.zeros(species.rankable)
    for study in _atlases(species):
        rows, top = study.rows, study.codes.argmax(axis=1)
        standing = np.zeros(len(rows))
        for first in range(0, study.info.samples, _SAMPLES_AT_ONCE):
            levels = _levels(study, slice(first, first + _SAMPLES_AT_ONCE))
            for sample, column in enumerate(levels.T, first):
                peaking = np.flatnonzero(top == sample)
                standing[peaking] = np.searchsorted(np.sort(column), column[peaking]) / len(rows)
        worded = np.array([bool(_wording(title)) for title in study.samples])
        higher = (standing > best[rows]) & worded[top]
        samples[rows[higher]], best[rows[higher]] = top[higher] + len(titles), standing[higher]
        titles += study.samples
    return Peaks(titles, samples)


def _with_levels(species: Species) -> list[Study]:
    return [study for study in species.expression if study.one_channel]


def _atlases(species: Species) -> list[Study]:
    studies = _with_levels(species)
    return [study for study in studies if len(set(map(_wording, study.samples))) >= _LEAST_WORDINGS]


def _wording(title: str) -> tuple[str, ...]:
    """Beside digits, capitals are an accession or a barcode."""
    return tuple(re.findall("[a-z]{3,}", title if re.search(r"\d", title) else title.lower()))


def _by_kinship(corpus: Corpus, source: Species) -> list[Species]:
    """The source, and then the others by how many of its genes have an ortholog there."""
    own, *others = corpus.linked_to(source)
    return [own, *sorted(others, key=lambda other: -source.info.orthologs[other.name])]


def _counterparts(source: Species, species: Species) -> Ints:
    if species is source:
        return np.arange(source.rankable)
    return source.orthologs(species.name).largest_columns()


def _words(text: str) -> set[str]:
    """Without case or plural, so that hepatocyte finds Hepatocytes."""
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text))
    stems = {word.casefold().removesuffix("s") for word in words}
    return {"testi" if stem == "teste" else stem for stem in stems}


def _places(title: str) -> set[str]:
    words = _words(title)
    return words | {organ for organ, parts in _ORGANS.items() if words & _words(parts)}


def _matching(study: Study, wanted: set[str]) -> list[int]:
    if wanted and any(wanted <= _words(tag) for tag in study.info.tags):
        return list(range(study.info.samples))
    return [n for n, title in enumerate(study.samples) if wanted and wanted <= _places(title)]


def _levels(study: Study, samples: slice | list[int]) -> Floats:
    """Genes by samples. A missing value is lower than any other."""
    codes = study.codes[:, samples]
    levels = codes * study.steps[:, None] + study.medians[:, None]
    return np.where(codes == np.iinfo(np.int16).min, -np.inf, levels)


def _detected(study: Study, samples: list[int]) -> Floats:
    """The share of the samples in which each gene is detected. An array has no unit: half are."""
    detections, least = np.zeros(len(study.rows)), None
    if study.info.values in ("counts", "tpm"):
        peaks = study.medians + study.steps * study.codes.max(axis=1)
        least = np.maximum(peaks - _BLEED, _DETECTED)[:, None]
    for first in range(0, len(samples), _SAMPLES_AT_ONCE):
        levels = _levels(study, samples[first : first + _SAMPLES_AT_ONCE])
        floor = np.median(levels, axis=0) if least is None else least
        detections += (levels > floor).sum(axis=1)
    return detections / len(samples)
