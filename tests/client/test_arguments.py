"""What Python callers may pass, and how each front end words an option."""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from typer.main import get_command

import genekin
from genekin.base.errors import Advice
from genekin.cli.main import app
from genekin.gateway.routes import ROUTES

GENES = ["PSMA1", "PSMA2", "PSMB1"]
ENTREZ = [5682, 5683, 5689]
ROOT = Path(__file__).parents[2]
COMMANDS = get_command(app).commands
METHODS = {
    route.path.removeprefix("/v1/").replace("_", "-"): route.method
    for route in ROUTES
    if route.has_body
}


def symbols(result):
    return [gene.symbol for gene in result.query.used]


@pytest.mark.parametrize(
    "genes",
    [
        "PSMA1, PSMA2 PSMB1",
        np.array(GENES),
        pd.Index(GENES),
        pd.Series(ENTREZ, dtype=float),
        pl.Series(GENES),
        np.array(ENTREZ),
        dict.fromkeys(GENES).keys(),
        pd.DataFrame({"symbol": GENES, "count": [7, 9, 2]}, index=[2, 9, 10]),
        pd.DataFrame({"score": [0.1, 0.2, 0.3]}, index=GENES),
        pl.DataFrame({"gene": GENES}),
    ],
    ids=lambda genes: type(genes).__name__,
)
def test_any_list_of_genes_is_taken(kin, genes):
    assert symbols(kin.resolve(genes)) == GENES


def test_hits_are_genes(kin):
    hits = kin.search(GENES, top=3).hits
    assert symbols(kin.orthologs(hits)) == [hit.symbol for hit in hits]


@pytest.mark.parametrize(
    ("genes", "says"),
    [
        (SimpleNamespace(var_names=GENES), "var_names"),
        (np.ones((3, 2)), "not ndarray"),
        ({"core": GENES}, "batch"),
        (b"PSMA1", "Path"),
        ("results/deseq2.csv.gz", "pass Path"),
        (None, "not NoneType"),
        ([GENES], "holds"),
        (["PSMA1", None], "missing values"),
        (pd.Series(["PSMA1", np.nan]), "missing values"),
        (pd.Series([1.5, -2.25], index=GENES[:2]), "its index"),
        (pd.Series([True, False], index=GENES[:2]), "holds True"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_list_of_genes_is_a_type_error(kin, genes, says):
    for method in (kin.search, kin.enrich, kin.predict):
        with pytest.raises(TypeError, match=says):
            method(genes)


@pytest.mark.parametrize("sets", [GENES, "sets.gmt", [GENES], {"a": 1}])
def test_what_is_no_collection_of_sets_is_a_type_error(kin, sets):
    with pytest.raises(TypeError):
        kin.batch(sets)


def test_an_empty_list_of_candidates_does_not_mean_every_gene(kin):
    with pytest.raises(genekin.InputError, match="candidates is empty"):
        kin.search(GENES, candidates=[])


@pytest.fixture(scope="module")
def table(kin):
    """Proteasome genes go up, ribosomal ones down, and 300 others do not change."""
    up = [f"PSM{unit}{n}" for unit in "AB" for n in range(1, 8)]
    down = [f"RPL{n}" for n in (3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15)]
    others = [hit.symbol for hit in kin.search("ALB", top=3000, coding_only=True).hits[::10]]
    rows = dict.fromkeys(others, (0.1, 0.7))
    rows |= dict.fromkeys(up, (2.0, 0.001)) | dict.fromkeys(down, (-0.5, 0.02))
    frame = pd.DataFrame(rows.values(), index=list(rows), columns=["log2FoldChange", "padj"])
    return SimpleNamespace(frame=frame, up=up, down=down)


def test_a_data_frame_of_statistics_is_cut_and_says_so(kin, table, tmp_path):
    result = kin.search(table.frame)
    assert set(symbols(result)) == {*table.up, *table.down}
    assert any("0.05" in note for note in result.notes)
    table.frame.to_csv(tmp_path / "results.csv")
    assert kin.search(tmp_path / "results.csv") == result
    assert kin.search(pl.read_csv(tmp_path / "results.csv")).hits == result.hits
    for cut in ({"max_padj": 0.01}, {"min_fold": 2}):
        assert set(symbols(kin.search(table.frame, **cut))) == set(table.up)
    with pytest.raises(genekin.InputError, match="max_padj chooses from a table"):
        kin.search(GENES, max_padj=0.01)


def test_a_result_without_notes_warns_that_a_table_was_cut(kin, table):
    for method in (kin.resolve, kin.orthologs, kin.similarity, kin.embedding):
        with pytest.warns(UserWarning, match="26 of .* below 0.05"):
            assert len(method(table.frame).query.used) == 26


@pytest.mark.parametrize(
    ("method", "options", "error", "says"),
    [
        ("enrich", {"hits_of": GENES}, TypeError, "hits_of takes the result of a search, not list"),
        ("search", {"species": 9606}, TypeError, "species takes a string, not int"),
        ("motifs", {"min_score": "0.9"}, TypeError, "min_score takes a number, not str"),
        ("cohesion", {"most_hits": 2.5}, genekin.InputError, "most_hits takes a whole number"),
        ("search", {"tpo": 5}, TypeError, r"search\(\) got an unexpected keyword argument 'tpo'"),
    ],
)
def test_an_option_of_the_wrong_type_is_named(kin, method, options, error, says):
    with pytest.raises(error, match=says):
        getattr(kin, method)(GENES, **options)


def test_a_count_past_32_bits_meets_its_limit(kin):
    with pytest.raises(genekin.LimitError, match="hits to test"):
        kin.cohesion(hits_of=kin.search(GENES), most_hits=2**40)


def test_the_tested_genes_are_the_background(kin, table):
    assert kin.enrich(table.frame).terms[0].background_size <= len(table.frame)
    assert kin.enrich(table.up).terms[0].background_size > 10_000


def test_up_and_down_are_split_together(kin, table):
    result = kin.search(table.frame, split=True, top=2)
    groups, hits = result.groups, result.to_pandas()
    assert hits.group_name.tolist() == [group.name for group in groups for _ in range(2)]
    assert (hits.supporters <= hits.group_size).all()
    assert {(group.side, len(group.genes)) for group in groups} == {("up", 14), ("down", 12)}
    assert all(group.name for group in groups)


def test_every_option_is_an_explicit_and_documented_keyword(kin):
    for function in (genekin.search, kin.search, kin.report):
        genes, *options = inspect.signature(function).parameters.values()
        assert genes.name == "genes"
        assert {option.kind for option in options} == {inspect.Parameter.KEYWORD_ONLY}
        assert all(f"{option.name}: " in function.__doc__ for option in options)


@pytest.mark.parametrize("name", sorted(set(COMMANDS) & set(METHODS)))
def test_every_field_of_a_request_is_a_keyword_and_a_flag(kin, name):
    method = METHODS[name]
    keywords = inspect.signature(getattr(kin, name.replace("-", "_"))).parameters
    flags = {flag for option in COMMANDS[name].params for flag in option.opts}
    # A perturbation is two keywords, and an analysis of `evaluate`.
    for field in set(method.input_type.fields_by_name) - {"genes", "perturbation"}:
        advice = Advice(field, "true" * (field == "all_hits"))
        assert re.search(r"\w+(?=[=`])", advice.as_keyword())[0] in keywords, field
        assert advice.as_flag().split()[0] in flags, field


def test_all_advice_in_the_source_names_an_option_that_exists(kin):
    source = "".join(
        f.read_text() for top in ("services", "shared") for f in (ROOT / top).rglob("*.py")
    )
    options = set(re.findall(r'Advice\(\s*(?:option=)?"(\w+)"', source))
    assert "species" in options
    methods = [method for _, method in inspect.getmembers(genekin.Client, inspect.isfunction)]
    keywords = {name for method in methods for name in inspect.signature(method).parameters}
    flags = {flag for command in COMMANDS.values() for each in command.params for flag in each.opts}
    for advice in map(Advice, options):
        assert advice.as_keyword().split("`")[1] in keywords
        assert advice.as_flag() in flags


@pytest.mark.parametrize(
    ("advice", "keyword", "flag"),
    [
        (Advice("split", "true"), "split=True", "--split"),
        (Advice("own_genes", "false"), "own_genes=False", "without --own-genes"),
        (Advice("all_hits", "true"), 'top="all"', "--top all"),
        (Advice("max_padj", "0.1"), "max_padj=0.1", "--max-padj 0.1"),
        (Advice("with_species", "fly"), 'with_species="fly"', "--with fly"),
        (Advice("signed", 'a "b"; c'), r'signed="a \"b\"; c"', "--signed 'a \"b\"; c'"),
    ],
)
def test_advice_can_be_pasted(advice, keyword, flag):
    assert (advice.as_keyword(), advice.as_flag()) == (keyword, flag)


def test_python_is_told_a_keyword():
    with pytest.raises(genekin.InputError, match=r'Try species="yeast"\.$'):
        genekin.search(["YAL001C", "YAL003W"])


@pytest.mark.usefixtures("example")
def test_the_package_loads_nothing_until_asked_and_its_function_outlives_the_service():
    script = (
        "import sys, genekin; assert 'numpy' not in sys.modules; import genekin.search.service; "
        "print(genekin.search('PSMA1', top=2).hits[1].rank)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "2\n"
