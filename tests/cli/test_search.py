import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from genekin.cli.main import app

PROTEASOME = ["PSMA1", "PSMA2", "PSMA3", "PSMB1", "PSMB2", "PSMC1"]

pytestmark = pytest.mark.usefixtures("example")


def genekin(*arguments, **options):
    command = [Path(sys.executable).with_name("genekin"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_the_screen_has_the_verdict_then_the_hits_then_the_tree():
    run = genekin("search", *PROTEASOME, "PSMA11X")
    order = ["Strong signal", "Left out, unknown: PSMA11X", "proteasome 20S", "Opisthokont"]
    assert sorted(order, key=run.stdout.index) == order
    assert "bundled example" in run.stderr


def test_tsv_holds_only_the_table():
    run = genekin("search", "--genes", "-", "--format", "tsv", input=", ".join(PROTEASOME))
    header, *rows = (line.split("\t") for line in run.stdout.splitlines())
    assert header[:4] == ["rank", "gene_id", "symbol", "score"]
    assert len(rows) == 100
    assert sum(row[2].startswith("PSM") for row in rows[:10]) >= 7


def test_batch_as_json_is_one_response(tmp_path):
    (tmp_path / "sets.gmt").write_text("one\t\tPSMA1\tPSMA2\nnone\t\tNOT_A_GENE\n")
    run = genekin("batch", "--sets", tmp_path / "sets.gmt", "--top", "3", "--format", "json")
    assert [len(result["hits"]) for result in json.loads(run.stdout)["results"]] == [3, 0]
    assert "none: No gene" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["YAL001C", "YAL003W"], "Try --species yeast"),
        (["TP53", "--corpus", "nowhere"], "genekin corpus build"),
        (["TP53", b"caf\xe9"], "not UTF-8"),
        (["--genes", "nowhere.txt"], "nowhere.txt"),
        (["TP53", "--rank-by", "padj"], "Add --ranking"),
        (["TP53", "--out", "hits.doc"], "Unknown extension"),
    ],
)
def test_bad_input_exits_2_with_a_message(arguments, message):
    run = genekin("search", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
    assert "Traceback" not in run.stderr


def test_a_search_imports_nothing_heavy():
    script = (
        "import sys; from genekin.cli.main import app; "
        "app(['search', 'PSMA1', 'PSMA2'], standalone_mode=False); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    # Numba imports scipy.linalg to load a cached kernel.
    heavy = {"polars", "pandas", "matplotlib", "grpc", "celery", "flask"}
    assert not {*heavy, "scipy.sparse", "scipy.stats", "scipy.special"} & set(modules)


def test_the_wnt_pathway_s_known_members_are_on_the_first_screen():
    run = genekin("search", "WNT3A", "FZD1", "LRP6", "DVL2", "AXIN1", "APC", "GSK3B")
    assert {"CTNNB1", "LRP5"} <= set(re.findall(r"\w+", " ".join(run.stdout.splitlines()[:15])))
    assert "It lacks" in run.stderr


def invoke(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_an_added_gene_is_not_tested_and_evidence_is_named():
    found = json.loads(invoke("search", "TTC9", "--added=PSMA1", "--evidence=all", "--format=json"))
    assert [gene["added"] for gene in found["query"]["used"]] == [False, True]
    assert (found["assessment"]["signal"], found["evidence"]) == ("untested", "all")


def test_a_filtered_batch_keeps_each_hit_s_rank_in_the_genome(tmp_path):
    (tmp_path / "sets.gmt").write_text("tubulins\t\tTUBA1A\tTUBA1B\tTUBB\tTUBB4B\n")
    table = invoke("batch", f"--sets={tmp_path / 'sets.gmt'}", "--top=20", "--hide-paralogs")
    header, *rows = (line.split("\t") for line in table.splitlines())
    assert header == ["set", "rank", "gene_id", "symbol", "score", "genome_rank"]
    assert int(rows[-1][5]) > int(rows[-1][1]) == 20


def test_the_similarity_is_the_cosine_of_the_embedding(kin):
    genes = ["PSMA1", "PSMB2", "RPL3", "RPL5"]
    matrix = kin.similarity(genes).to_pandas()
    assert list(matrix.index) == list(matrix.columns) == genes
    assert matrix.RPL3.RPL5 > matrix.RPL3.PSMA1
    printed = pd.read_csv(
        io.StringIO(invoke("embedding", *genes, "--format=csv")), index_col=[0, 1]
    )
    np.testing.assert_allclose(printed @ printed.T, matrix, atol=1e-3)
    assert len(kin.similarity(genes).plot().axes[0].get_yticklabels()) == 4
