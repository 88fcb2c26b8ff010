"""What kind of values a study holds, and how they become logs."""

import numpy as np

from genekin.base.arrays import Floats
from genekin.base.errors import InputError

TRANSFORMS = {
    "counts": "log2(counts per million + 1), less each gene's median",
    "tpm": "log2(TPM + 1), less each gene's median",
    "intensity": "log2(intensity + 1), less each gene's median",
    "log_intensity": "logs as given, less each gene's median",
    "log_ratio": "log ratios as given",
}


def to_logs(values: Floats, kind: str, source: str) -> Floats:
    if kind.startswith("log_"):
        return values
    if kind == "counts":
        if (values < 0).any():
            raise InputError(
                f"{source} has negative values, so they are not counts. "
                "Set its `values` to log_intensity, log_ratio or intensity."
            )
        totals = np.nansum(values, axis=0, dtype=np.float64)
        values = values * (1e6 / np.where(totals > 0, totals, np.nan))
    logged: Floats = np.log2(np.maximum(values, 0) + 1)
    return logged


def infer_kind(values: Floats, source: str) -> str:
    raise InputError(f"Set `values` for {source}.")
