import numpy as np
import pytest
from scipy import stats

import genekin
from genekin.client.comparison import Comparison, on_shared_genes
from genekin.client.results.evaluation import EvaluateResult
from genekin.v1.ranking_pb2 import EvaluateResponse
from tests import synthetic


def evaluation(precisions, chance=0.01, unused=()):
    results = [
        {
            "set": f"s{number}",
            "confidence": {"average_precision": precision, "chance_precision": chance},
            "unused": [{"input": gene, "reason": "unknown"} for gene in unused],
        }
        for number, precision in enumerate(precisions)
    ]
    return EvaluateResult(EvaluateResponse(results=results))


def test_the_interval_is_that_of_a_paired_t_test_over_the_sets_that_both_can_test():
    rng = np.random.default_rng(0)
    other = rng.uniform(0, 0.8, 30)
    this = other + rng.normal(0.02, 0.02, 30)
    comparison = Comparison(evaluation([*this, 0.9]), evaluation([*other, None]))
    expected = stats.ttest_rel(this, other).confidence_interval()
    assert comparison.interval == pytest.approx(tuple(expected))
    assert comparison.verdict.startswith("This corpus does better")
    assert comparison.notes == ["Left out, since not both corpora can test them: 1 set."]
    assert Comparison(evaluation(other), evaluation(this)).verdict.startswith("This corpus does w")


@pytest.mark.parametrize("this", [[0.1, 0.5, 0.3], [0.3, 0.2, 0.35], [0.9]])
def test_noise_or_one_set_is_no_clear_difference(this):
    other = evaluation([0.1, 0.5, 0.3][: len(this)], chance=0.02)
    comparison = Comparison(evaluation(this), other)
    assert comparison.verdict.startswith("No clear difference")
    assert "harder task" in comparison.notes[0]


def test_a_gene_that_one_corpus_lacks_is_left_out_of_both():
    sets = [("s0", ["A", "B", "C"])]
    assert on_shared_genes(sets, evaluation([0.1]), evaluation([0.1])) == {}
    cut = on_shared_genes(sets, evaluation([0.1]), evaluation([0.1], unused="B"))
    assert cut == {0: ("s0", ["A", "C"])}


def test_more_samples_help(tmp_path):
    def corpus(name, **size):
        (tmp_path / name).mkdir()
        return genekin.connect(synthetic.build(tmp_path / name, {"a": 1}, **size).folder.path)

    rich, poor = corpus("rich", samples=40), corpus("poor", samples=3, genes=380)
    sets = {f"m{number}": [*synthetic.module(number), "a399"] for number in range(5)}
    comparison = rich.compare(poor, sets)
    assert comparison.interval[0] > 0
    # Had the stray gene stayed in the sets, no set could be found whole.
    assert comparison.to_pandas().precision.max() == 1
    assert comparison.plot().axes[0].collections[0].get_offsets().shape == (5, 2)
