import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from genekin.base.texts import Texts
from genekin.rpc.columns import Messages
from genekin.v1.ranking_pb2 import Hit, SearchResponse, Support

FLOATS = st.floats(width=32, allow_nan=False)
HITS = st.fixed_dictionaries(
    {
        "rank": st.integers(0, 2**31 - 1),
        "description": st.text(max_size=200),
        "precision": FLOATS,
        "known": st.booleans(),
        "supported_by": st.lists(st.fixed_dictionaries({"gene_id": st.text(), "share": FLOATS})),
    }
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(HITS, max_size=5))
def test_columns_give_the_messages_that_protobuf_builds(hits):
    def column(rows, name):
        return [row[name] for row in rows]

    owners = np.array([n for n, hit in enumerate(hits) for _ in hit["supported_by"]], int)
    supports = [support for hit in hits for support in hit["supported_by"]]
    inner = (
        Messages(Support, len(supports))
        .texts("gene_id", Texts.of(column(supports, "gene_id")), np.arange(len(supports)))
        .numbers("share", np.array(column(supports, "share")))
    )
    outer = Messages(Hit, len(hits)).messages("supported_by", inner, owners)
    everyone = np.arange(len(hits))
    halves = [
        Messages(Hit, len(half))
        .texts("description", Texts.of(column(half, "description")), np.arange(len(half)))
        .encoded()
        for half in (hits[:2], hits[2:])
    ]
    outer.merge(Texts.joined(halves), everyone)
    for name in ("rank", "precision", "known"):
        outer.numbers(name, np.array(column(hits, name)))
    found = SearchResponse(node="kept")
    outer.append_to(found, "hits")
    assert found == SearchResponse(node="kept", hits=hits)
