"""Searches on corpora with planted modules."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from genekin.base.errors import InputError, LimitError, UnavailableError
from genekin.client import Client, connect, to_frame
from genekin.coordinator.service import CoordinatorService
from genekin.formats.json_printer import to_json
from genekin.merge.service import MergeService
from tests import synthetic
from tests.synthetic import module

METHODS = ["network", "msgr"]
QUERY, REST = module(2)[:10], set(module(2)[10:])
# Their own species' data has them as noise, but they inherit the evidence of a query gene.
PARALOGS = ["a350", "a351"]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    corpus = synthetic.build(
        tmp_path_factory.mktemp("planted"),
        {"a": 3, "b": 2, "c": 1, "d": 0},
        tree="(((a,b)AB,d)ABD,c)Root;",
        extra_pairs=[(gene, f"{other}40") for gene in PARALOGS for other in "bc"],
    )
    return connect(corpus.folder.path)


def ids(hits):
    return [hit.gene_id for hit in hits]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("node", ["combined", "Root", "AB", "b"])
def test_the_rest_of_the_module_comes_first(planted, method, node):
    result = planted.search(QUERY, method=method, node=node, top=10)
    assert set(ids(result.hits)) == REST
    assert result.confidence.p_value < 0.001
    assert all(1 <= gene.held_out_rank <= 11 for gene in result.query.used)
    assert result.verdict.startswith("Strong signal.")


def test_a_hit_carries_its_evidence(planted):
    hit = planted.search(QUERY).hits[0]
    assert [(e.species, e.gene_id[1:]) for e in hit.evidence] == [
        (s, hit.gene_id[1:]) for s in "abc"
    ]
    assert all(e.rank <= 20 and e.percentile > 95 for e in hit.evidence)
    assert (hit.studies_measured, hit.supporters) == (3, 10)
    shares = [support.share for support in hit.supported_by]
    assert shares == sorted(shares, reverse=True)
    assert 0.7 < sum(shares) < 1


def test_an_ancestor_lists_genes_that_are_ranked_under_two_children(planted):
    nodes = {node.name: node for node in planted.search(QUERY).nodes}
    assert list(nodes) == ["combined", "Root", "ABD", "AB", "a", "b", "d", "c"]
    assert [node.ranked_genes for node in nodes.values()] == [400, 300, 0, 300, 400, 300, 0, 300]
    assert nodes["d"].skipped == "no expression data"


def test_a_gene_that_does_not_belong_has_a_poor_held_out_rank(planted):
    ranks = {g.gene_id: g.held_out_rank for g in planted.search([*QUERY, "a0"]).query.used}
    assert ranks.pop("a0") > max(ranks.values())


def test_paralogs_are_marked_and_gain_nothing_from_shared_orthologs(planted):
    hits = {hit.gene_id: hit for hit in planted.search(["a40"], top="all").hits}
    assert all(hits[gene].paralog_of == ["a40"] and hits[gene].rank > 19 for gene in PARALOGS)
    assert set(PARALOGS).isdisjoint(ids(planted.search(QUERY, top="all", hide_paralogs=True).hits))


def test_one_family_is_ranked_but_not_tested(planted):
    result = planted.search(["a40", *PARALOGS])
    assert result.hits
    assert result.confidence.p_value is None
    assert result.verdict.startswith("Not tested.")


@pytest.mark.parametrize("method", METHODS)
def test_random_queries_earn_no_confidence_even_with_a_random_ranking(planted, method):
    rng = np.random.default_rng(0)
    genes = [f"a{i}" for i in range(400)]
    p_values = [
        planted.search(
            rng.choice(genes, rng.integers(5, 40), replace=False),
            method=method,
            top=1,
            ranking=rng.permutation(genes)[:200] if trial % 2 else (),
        ).confidence.p_value
        for trial in range(200)
    ]
    assert np.mean(np.array(p_values) < 0.05) <= 0.07


@pytest.mark.parametrize("method", METHODS)
def test_order_threads_and_concurrent_calls_change_nothing(kin, monkeypatch, method):
    genes = ["PSMA1", "PSMA2", "PSMA3", "PSMB1", "PSMB2", "PSMC1", "TP53", "ACTB", "ACTG1"]

    def search(seed):
        result = kin.search(np.random.default_rng(seed).permutation(genes), method=method)
        result.message.query.used.sort(key=lambda gene: gene.gene_id)
        return result

    monkeypatch.setenv("GENEKIN_THREADS", "1")
    expected = search(0)
    monkeypatch.setenv("GENEKIN_THREADS", "5")
    with ThreadPoolExecutor(4) as pool:
        assert all(result == expected for result in pool.map(search, range(8)))


def test_filters(planted):
    chosen = planted.search(QUERY, candidates=["a200", "a55", "a41", "nope"])
    assert ids(chosen.hits) == ["a55", "a200"]
    assert "nope" in chosen.notes[0]
    assert "does not rank: a399" in planted.search(QUERY, node="b", candidates=["a399"]).notes[0]
    included = planted.search(QUERY, include_query=True, top=20).hits
    assert {hit.gene_id for hit in included if hit.in_query} == set(QUERY)


def test_gene_types(kin):
    hits = kin.search(["RPL3", "RPL5"], species="yeast", coding_only=True, top="all").hits
    assert {hit.gene_type for hit in hits} == {"protein_coding"}


def test_a_species_node_can_list_its_own_genes(planted):
    hits = planted.search(QUERY, node="b", own_genes=True, top="all").hits
    assert set(ids(hits[:10])) == set(module(2, "b")[10:])
    assert "b399" in ids(hits)


@pytest.mark.parametrize("method", METHODS)
def test_a_species_without_expression_is_searched_by_orthology(planted, method):
    result = planted.search(module(2, "d")[:10], species="d", method=method, top=10)
    assert set(ids(result.hits)) == set(module(2, "d")[10:])
    assert "by orthology only" in result.notes[0]


@pytest.mark.parametrize("method", METHODS)
def test_hits_say_which_side_they_follow(planted, method):
    result = planted.search(module(0)[:10], down=module(1)[:10], method=method, top=20)
    sides = dict.fromkeys(module(0)[10:], "up") | dict.fromkeys(module(1)[10:], "down")
    assert {hit.gene_id: hit.side for hit in result.hits} == sides
    assert result.confidence.p_value < 0.001


@pytest.mark.parametrize("method", METHODS)
def test_anticorrelated_genes(planted, method):
    hits = planted.search(module(0)[:10], anticorrelated=True, method=method, top=20).hits
    assert set(ids(hits)) == set(module(1))


def test_a_ranking_is_merged_in(planted):
    plain = ids(planted.search(QUERY, top="all").hits)
    merged = ids(planted.search(QUERY, top="all", ranking=[plain[50], *plain[::-1]]).hits)
    assert merged.index(plain[50]) < 5


def test_chosen_studies_run_msgr_and_say_so(planted):
    for options, species in [({"study": "b_1"}, ["b"]), ({"tag": "t1"}, ["a", "b"])]:
        result = planted.search(QUERY, top=10, **options)
        assert result.method == "msgr"
        assert set(ids(result.hits)) == REST
        assert [evidence.species for evidence in result.hits[0].evidence] == species


def test_refinement_drops_a_stray_gene_and_adds_members(planted):
    result = planted.search([*module(0)[:17], "a20"], refine=True)
    assert result.refinement.dropped == ["a20"]
    assert set(result.refinement.added) >= set(module(0)[17:])


def test_a_refinement_that_finds_only_withheld_genes_earns_nothing(planted):
    def scores(refine):
        return [g.held_out_rank for g in planted.search(module(2), refine=refine).query.used]

    assert scores(True) == scores(False)


def test_groups_too_small_for_the_method_leave_the_whole_list(planted):
    result = planted.search(module(2)[:4] + module(3)[:4], method="msgr", split=True)
    assert [len(group.hits) for group in result.groups] == [0, 0]
    assert len(to_frame(result)) == 100


def test_a_mixed_query_is_split(kin):
    ribosome = [f"RPL{n}" for n in (3, 5, 10, 25, 28, 30, 32, 38, 39, "2A", "4A", "6A", "8A", "9A")]
    proteasome = [f"PRE{n}" for n in range(1, 11)] + [f"RPN{n}" for n in (1, 2, 3, 5, 6, 7)]
    mixed = kin.search(ribosome + proteasome, species="yeast", split=True, top="all")
    symbols = {gene.gene_id: gene.symbol for gene in mixed.query.used}
    groups = [{symbols[gene] for gene in group.genes} for group in mixed.groups]
    assert groups == [set(proteasome), set(ribosome)]
    assert mixed.looks_mixed
    assert symbols.keys().isdisjoint(hit.gene_id for group in mixed.groups for hit in group.hits)
    whole = kin.search(proteasome, species="yeast", split=True)
    assert (len(whole.groups), len(whole.outliers), whole.looks_mixed) == (1, 0, False)


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_ranks_as_searches_do(planted, method):
    sets = {f"set{i}": module(i % 5)[: 5 + i] for i in range(14)} | {"bad": ["nope"]}
    *results, bad = planted.batch(sets, method=method, top=30)
    for result in results:
        hits = planted.search(sets[result.set], method=method, top=30).hits
        assert [(h.gene_id, h.score) for h in result.hits] == [(h.gene_id, h.score) for h in hits]
    assert "nope" in bad.skipped
    assert to_frame(results).shape == (14 * 30, 5)


def test_shuffled_orthologs_lose_the_other_species_signal_only_when_shuffled(planted):
    def precision(share):
        (result,) = planted.evaluate({"s": QUERY}, method="msgr", shuffle_orthologs=share).results
        return {node.name: node.average_precision for node in result.nodes}

    whole, shuffled = precision(0), precision(1)
    assert shuffled["a"] == whole["a"]
    assert shuffled["b"] < whole["b"] / 3


def test_an_unreachable_species_fails_the_search_unless_allowed(planted):
    class Down:
        def Score(self, request):
            raise UnavailableError("b is down")

    backends = planted.coordinator.backends
    merge = MergeService(backends.merge.corpus, {**backends.search, "b": Down()})
    broken = Client(CoordinatorService(replace(backends, merge=merge)))
    with pytest.raises(UnavailableError, match="b is down"):
        broken.search(QUERY)
    result = broken.search(QUERY, allow_partial=True)
    assert result.missing_species == ["b"]
    assert "partial" in result.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"genes": []}, "No genes"),
        ({"genes": ["nope"]}, "nope is not known"),
        ({"species": "e"}, "Unknown species 'e'. Choose from: a, b, c, d"),
        ({"method": "best"}, "Choose from: network, msgr"),
        ({"node": "x"}, "Choose from: combined, Root"),
        ({"node": "d"}, "d has no list: no expression data"),
        ({"top": 0}, "top must be at least 1"),
        ({"genes": ["a1"], "method": "msgr"}, "at least 5 query genes"),
        ({"down": QUERY[:1]}, "both up and down: a40"),
        ({"top": "ten"}, "whole number"),
        ({"refine": True, "split": True}, "Choose one of"),
        ({"coding_only": True, "gene_type": "ncRNA"}, "not both"),
        ({"study": "z"}, "Unknown study"),
        ({"candidates": ["nope"]}, "No gene of the candidates"),
        ({"coding_only": True}, "`type` column"),
    ],
)
def test_bad_requests_name_the_cause(planted, options, message):
    with pytest.raises(InputError, match=message):
        planted.search(**{"genes": QUERY, **options})


def test_limits(planted):
    with pytest.raises(LimitError, match="2,000"):
        planted.search(["a1"] * 2001)
    with pytest.raises(LimitError, match="20,000"):
        planted.batch([("s", ["a1"])] * 20_001)


@pytest.mark.parametrize(
    ("studies", "genes", "samples"),
    [({"a": 1}, 200, 3), ({"a": 2}, 200, 40), ({"a": 1, "b": 1}, 8, 4), ({"a": 1}, 6, 2000)],
)
def test_small_corpora_work_and_hold_no_nan(tmp_path, studies, genes, samples):
    small = connect(synthetic.build(tmp_path, studies, genes=genes, samples=samples).folder.path)
    for method, size in [("network", 1), ("network", 6), ("msgr", 5)]:
        result = small.search(module(0)[:size], method=method, top="all", include_query=True)
        assert len(result.hits) == genes
        assert b"NaN" not in to_json(result.message)
        assert np.isfinite([hit.score for hit in result.hits]).all()


def test_forty_species_merge(tmp_path):
    names = [f"s{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(40)]
    tree = names[0]
    for name in names[1:]:
        tree = f"({tree},{name})up_to_{name}"
    chain = list(pairwise(names))
    corpus = synthetic.build(
        tmp_path, dict.fromkeys(names, 1), genes=120, samples=6, tree=f"{tree};", links=chain
    )
    many = connect(corpus.folder.path)
    for method in METHODS:
        result = many.search(module(2, names[0])[:10], method=method, top=10)
        assert set(ids(result.hits)) == set(module(2, names[0])[10:])
        assert (len(result.nodes), len(result.hits[0].evidence)) == (80, 40)
