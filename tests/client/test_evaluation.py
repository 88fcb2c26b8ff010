import io
from types import SimpleNamespace

import pytest

from genekin.base.errors import InputError
from genekin.client.evaluation import precision_by_node, reaching, robustness, species_gains
from genekin.client.evaluation_plots import plot_analysis
from genekin.client.results.evaluation import EvaluateResult
from genekin.v1.ranking_pb2 import EvaluateResponse

PARENTS = {
    "human": "Opisthokont",
    "yeast": "Opisthokont",
    "Opisthokont": "combined",
    "combined": "",
}


def evaluation(**fields):
    return EvaluateResult(EvaluateResponse(**fields))


def result(name, precisions, p_value=0.001):
    nodes = [
        {"name": node, "parent": parent, "precision_at_half_recall": precision}
        for (node, parent), precision in zip(PARENTS.items(), precisions, strict=True)
    ]
    return {"set": name, "nodes": nodes, "confidence": {"p_value": p_value}}


WHOLE = evaluation(
    method="msgr",
    results=[
        result(r"$\nope$", [0.1, 0.2, 0.6, 0.3]),
        result("human only", [0.5, None, None, 0.5]),
        result("no signal", [0.0, 0.1, 0.4, 0.1], p_value=0.3),
        {"set": "too small", "skipped": "One gene."},
    ],
)
SETS = {each.set: ["A"] for each in WHOLE.results}
DAMAGED = evaluation(
    results=[
        result(r"$\nope$", [0.1, 0.1, 0.2, 0.1]),
        result("human only", [0.5, 0.9, None, 0.5]),
        result("no signal", [0.0, None, None, 0.0]),
    ]
)


def follow(whole=WHOLE, sets=SETS):
    def evaluate(followed, **options):
        assert list(followed) == [each.set for each in DAMAGED.results]
        assert options == {"species": "", "method": "msgr", "shuffle_orthologs": 0.5}
        return DAMAGED

    kin = SimpleNamespace(evaluate=evaluate)
    return robustness(kin, sets, whole, damage={"shuffle_orthologs": [0.5]})


def test_a_node_is_averaged_over_the_sets_that_reach_it_and_a_tie_has_no_winner():
    best, *others = precision_by_node(WHOLE)
    assert best == ("Opisthokont", True, 2, pytest.approx(0.5), pytest.approx(0.1), 0, 2)
    assert [(row.node, row.merged, row.sets, row.best_for) for row in others] == [
        ("combined", True, 3, 0),
        ("human", False, 3, 0),
        ("yeast", False, 2, 0),
    ]


def test_reaching_a_node_puts_all_nodes_on_the_same_sets():
    assert {row.sets for row in precision_by_node(reaching(WHOLE, "Yeast"))} == {2}
    with pytest.raises(InputError, match="Choose from: human, yeast"):
        reaching(WHOLE, "fly")


def test_a_set_needs_several_species_only_with_a_gain_and_a_signal():
    assert [(row.best_species, row.gain, row.needs_several) for row in species_gains(WHOLE)] == [
        ("yeast", pytest.approx(0.4), True),
        ("yeast", pytest.approx(0.3), False),
        ("human", 0, False),
    ]


def test_damage_is_judged_on_the_original_sets_with_lost_ones_as_zero():
    yeast = [(row.share, row.sets, row.precision) for row in follow() if row.node == "yeast"]
    assert yeast == [(0, 2, pytest.approx(0.15)), (0.5, 1, pytest.approx(0.05))]


def test_damage_is_never_compared_with_another_method_or_another_set():
    with pytest.raises(InputError, match="Only msgr"):
        follow(whole=evaluation(method="network"))
    with pytest.raises(InputError, match="same name"):
        follow(sets=[("a", ["A"]), ("a", ["B"])])


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        (precision_by_node(WHOLE), "yeast (2)"),
        (species_gains(WHOLE), r"$\nope$"),
        (follow(), "human"),
    ],
)
def test_each_analysis_is_drawn_with_names_as_text(rows, label):
    svg = io.StringIO()
    plot_analysis(rows).savefig(svg, format="svg")
    assert label in svg.getvalue()
