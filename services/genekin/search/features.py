"""What one study says about each of its genes, as features for the `network` method."""

from functools import partial

import numpy as np

from genekin.base.arrays import Floats
from genekin.base.factorisation import centred, leading_factors, row_lengths, unit_rows, whiten
from genekin.base.ranks import ascending_ranks

_LEVEL_WEIGHT = 0.4
_SPREAD_WEIGHT = 0.3
# A larger study gives only its leading factors, so that the time grows in step with its samples.
_PROFILE_WIDTH = 512


def feature_count(samples: int) -> int:
    return min(samples, _PROFILE_WIDTH) + 2


def study_features(deviations: Floats, medians: Floats | None) -> Floats:
    """Each gene's profile, level and spread. `deviations` from the medians are NaN where missing.

    The profile is whitened within the study, so that one strong contrast does not stand for all
    of it. Log ratios have no level, and so no `medians`.
    """
    missing = np.isnan(deviations)
    seen = (deviations.shape[1] - missing.sum(axis=1)).astype(np.float32)
    profiles = np.where(missing, np.float32(0), deviations)
    means = profiles.sum(axis=1) / seen
    profiles -= means[:, None]
    profiles[missing] = 0
    spreads = row_lengths(profiles) / np.sqrt(seen)
    profiles, samples = centred(unit_rows(profiles)), profiles.shape[1]
    if samples > _PROFILE_WIDTH:
        profiles = leading_factors(partial(iter, [profiles]), samples, _PROFILE_WIDTH)
    profiles = unit_rows(whiten(profiles, 1 / samples, samples))
    levels = np.zeros_like(means) if medians is None else medians + means
    return np.column_stack(
        [
            profiles,
            _LEVEL_WEIGHT * _standard_ranks(levels),
            _SPREAD_WEIGHT * _standard_ranks(spreads),
        ]
    )


def _standard_ranks(values: Floats) -> Floats:
    ranks: Floats = ascending_ranks(values[None])[0]
    return (ranks - np.float32((len(ranks) + 1) / 2)) * np.float32(12**0.5 / len(ranks))
