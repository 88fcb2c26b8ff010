"""What HTTP adds to a search, and the JSON encoder beside protobuf's own.

    python -m tests.benchmarks.gateway CORPUS QUERIES.gmt

The search is made once and then replayed, so that only the gateway is timed.
"""

import argparse
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from google.protobuf.json_format import MessageToJson

from genekin.client import connect
from genekin.formats.gmt import read_gmt
from genekin.formats.json_printer import to_json
from genekin.gateway.app import create_app
from tests.benchmarks.timing import median_ms


def measure(result, genes, repeats):
    http = create_app(SimpleNamespace(Search=lambda _: result)).test_client()
    options = {"preserving_proto_field_name": True, "always_print_fields_with_no_presence": True}
    ours = median_ms(to_json, [result] * repeats)
    theirs = median_ms(partial(MessageToJson, indent=None, **options), [result] * 8)
    print(f"{len(result.hits):,} hits, {len(to_json(result)) / 1e3:,.0f} kB")
    print(f"  to_json       {ours:8.1f} ms: {theirs / ours:.1f} times as fast as json_format")

    def post(kind):
        assert http.post(f"/v1/search?format={kind}", json={"genes": genes}).status_code == 200

    for kind in ["json", "tsv", "xlsx"]:
        print(f"  request, {kind:<4} {median_ms(post, [kind] * repeats):8.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("queries", type=Path)
    options = parser.parse_args()
    _, genes = read_gmt(options.queries)[0]
    with connect(options.corpus) as kin:
        for top, repeats in [(100, 60), (2_000, 8)]:
            measure(kin.search(genes, top=top).message, genes, repeats)


if __name__ == "__main__":
    main()
