"""How much one request may ask for."""

from genekin.base.errors import LimitError

QUERY_GENES = 2_000
# Candidates, backgrounds and rankings can cover a genome.
LISTED_GENES = 200_000
BATCH_SETS = 20_000
# What one direct call may rank; the client and jobs cut larger batches into such calls.
CALL_SETS = 500
CALL_HITS = 200_000
REQUEST_BYTES = 16 * 2**20


def check_limit(count: int, limit: int, what: str, fix: str = "Send fewer.") -> None:
    if count > limit:
        raise LimitError(f"{count:,} {what} is past the limit of {limit:,}. {fix}")
