"""Writes each species' factors (for `network`) and tiled ranks (for `msgr`), a study at a time."""

from collections.abc import Iterator

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.factorisation import centred, leading_factors, row_lengths
from genekin.base.kernels import in_parallel
from genekin.corpus.corpus import Species
from genekin.corpus.draft import Draft
from genekin.search import factors, recommender
from genekin.search.features import feature_count, study_features
from genekin.search.recommender import TILE

_FACTORS = 256
_RIDGE = 3
# Values ranked at once, which bounds memory whatever the number of samples.
_RANKED_AT_ONCE = 2**25


def build(draft: Draft) -> None:
    for species in draft.corpus.expressed:
        draft.progress(f"Factorising {species.name}")
        _write_factors(species)
        draft.progress(f"Ranking {species.name}")
        _write_ranks(species)
        species.info.analyses.append("search")


def _write_factors(species: Species) -> None:
    energy = np.zeros(len(species.studies))

    def blocks() -> Iterator[Floats]:
        for index, study in enumerate(species.studies):
            features = study_features(study.centred(), study.medians if study.one_channel else None)
            block = np.zeros((species.measured, features.shape[1]), np.float32)
            block[study.rows] = features
            block = centred(block)
            energy[index] = np.square(row_lengths(block)).sum()
            yield block

    width = sum(feature_count(study.info.samples) for study in species.studies)
    leading = leading_factors(blocks, width, _FACTORS)
    variances = np.square(row_lengths(leading.T))
    ridge = max(_RIDGE * float(energy.sum()) / width, 1e-12)
    whitened = factors.quantise(leading / np.sqrt(variances + np.float32(ridge)))
    folder = species.folder / "search"
    folder.write_array("factors", whitened.codes)
    folder.write_array("factor_scales", whitened.scales)
    # The neighbour graph whitens all species together, so it needs to undo this one's whitening.
    folder.write_array("factor_spreads", np.sqrt(variances + np.float32(ridge)))


def _write_ranks(species: Species) -> None:
    samples, tiles = species.info.samples, -(-species.measured // TILE)
    step = max(1, _RANKED_AT_ONCE // (TILE * samples))
    header = {"descr": "|i1", "fortran_order": False, "shape": (tiles, samples, TILE)}
    with (species.folder / "search").new_file("ranks.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for first in range(0, tiles, step):
            values = _values(species, first * TILE, min(first + step, tiles) * TILE)
            _rank_tiles(values).tofile(file)


def _values(species: Species, start: int, stop: int) -> Floats:
    """The values of some gene rows in every sample."""
    values = np.full((stop - start, species.info.samples), np.nan, np.float32)
    column = 0
    for study in species.studies:
        rows = study.rows
        places = slice(*np.searchsorted(rows, [start, stop]))
        values[rows[places] - start, column : column + study.info.samples] = study.values(places)
        column += study.info.samples
    return values


def _rank_tiles(values: Floats) -> Ints:
    tiles = np.empty((len(values) // TILE, values.shape[1], TILE), np.int8)

    def rank(start: int, stop: int) -> None:
        for tile in range(start, stop):
            tiles[tile] = recommender.rank_codes(values[tile * TILE : (tile + 1) * TILE]).T

    in_parallel(rank, len(tiles))
    return tiles
