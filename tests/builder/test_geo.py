import pytest

from genekin.base.errors import InputError

SERIES = (
    '!Series_title\t"Heat\rshock"\n!Sample_title\t"cold"\t"hot\rand dry"\n'
    '!Sample_geo_accession\t"GSM1"\t"GSM2"\n!series_matrix_table_begin\n'
    '"ID_REF"\t"GSM1"\t"GSM2"\n{}!series_matrix_table_end\n'
)
PLATFORM = (
    "^PLATFORM = GPL1\n#ID = \n!platform_table_begin\nID\tROW\tGene Title\tGene Symbol\n"
    '7\t9\t5" end\tBBB\n8\t10\ta kinase\tAAA /// old\n9\t11\ttwo genes\tAAA /// BBB\n'
    "!platform_table_end\n^SAMPLE = GSM1\n"
)
DATASET = (
    "^DATASET = GDS1\n!dataset_title = Heat\n!dataset_value_type = log2 ratio\n"
    "#GSM1 = Value for GSM1: cold; src: cells\n#GSM2 = Value for GSM2: hot; src: cells\n{}"
    "ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGene ID\tGI\n8\tAAA\t1\t2\t7\t55\n7\tBBB\t3\t-1\t8\t56\n{}"
)


def test_a_series_matrix_is_read_through_its_platform(lab):
    lab.write("GPL1.soft", PLATFORM)
    content = SERIES.format("7\t1\t2\n8\t3\t5\n9\t1\t0\n")
    info, values = lab.study(content, platform="GPL1.soft")
    assert (values, info.ambiguous_rows) == ({"G1": [3, 5], "G2": [1, 2]}, 1)
    assert info.title == "Heat shock"
    assert lab.species(content, platform="GPL1.soft").studies[0].samples == ["cold", "hot and dry"]


def test_probe_numbers_are_not_entrez_ids(lab):
    with pytest.raises(InputError, match=r"such as 7, 8.*G1.*`platform`"):
        lab.study(SERIES.format("7\t1\t2\n8\t3\t5\n"))


@pytest.mark.parametrize("marks", [("!dataset_table_begin\n", "!dataset_table_end\n"), ("", "")])
def test_a_dataset_brings_its_genes_kind_and_titles(lab, marks):
    info, values = lab.study(DATASET.format(*marks), values=None)
    assert values == {"G1": [1, 2], "G2": [3, -1]}
    assert (info.title, info.values, info.values_inferred) == ("Heat", "log_ratio", False)
    assert lab.species(DATASET.format(*marks)).studies[0].samples == ["cold", "hot"]


def test_a_dataset_s_probe_with_no_gene_is_no_entrez_id(lab):
    info, values = lab.study(DATASET.format("", "9\t9\t1\t2\t\t\n"))
    assert (list(values), info.unknown_rows) == (["G1", "G2"], 1)


def test_an_empty_series_matrix_is_skipped_and_the_build_goes_on(lab):
    lab.write("geo/GSE2_series_matrix.txt", SERIES.format(""))
    lab.write("geo/GDS1.soft", DATASET.format("", ""))
    species = lab.species(None, name="geo/*")
    assert [study.info.name for study in species.studies] == ["GDS1"]
    assert "Skipped GSE2: its table is empty" in species.info.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [(DATASET.format("!dataset_table_begin\n", ""), "cut short"), (PLATFORM, "as its `platform`")],
)
def test_what_is_no_whole_study_is_refused(lab, content, message):
    with pytest.raises(InputError, match=message):
        lab.study(content)
