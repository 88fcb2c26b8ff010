"""What a reader sees of a search, from answers that are written out here."""

import pytest

from genekin.base.errors import Advice
from genekin.cli.output import Output
from genekin.client.search_layout import SPARE_COLUMNS, search_blocks
from genekin.v1.ranking_pb2 import SearchResponse

USED = [{"gene_id": f"q{n}", "symbol": f"Q{n}"} for n in range(6)]
FIGURES = {"precision_at_half_recall": 0.4, "chance_precision": 0.001}


def hit(rank, **fields):
    plain = {"symbol": f"H{rank}", "gene_id": f"h{rank}", "genome_rank": rank}
    return {"rank": rank, "studies_measured": 1, **plain, **fields}


@pytest.fixture
def screen(capsys):
    def show(**fields):
        found = SearchResponse(**{"query": {"used": USED}, "hits": [hit(1)], **fields})
        blocks = search_blocks(found, Advice.as_flag)
        Output("table", None).show(blocks, SPARE_COLUMNS)
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return show


def test_a_filtered_hit_shows_its_place_in_the_genome_and_its_neighbour(screen):
    lines = screen(hits=[hit(1, genome_rank=432, precision=0.012, near=["q2"])])
    assert "rank gene score in genome precision support description" in lines
    assert "1 H1 0 432 1.2% 0/6 [near Q2]" in lines
    assert not any("in genome" in line for line in screen())


def test_next_steps_are_flags_on_the_terminal_and_keywords_in_python(screen):
    steps = [{"text": "It may be mixed.", "advice": {"option": "split", "value": "true"}}]
    assert "It may be mixed. Try --split." in screen(assessment={"next_steps": steps})
    blocks = search_blocks(SearchResponse(assessment={"next_steps": steps}), Advice.as_keyword)
    assert ("It may be mixed. Try split=True.", "") in blocks


def test_known_partners_lead_only_when_the_data_has_no_signal(screen):
    known = {"known_hits": [hit(1, symbol="CTNNB1", gene_id="k")], "evidence": "data"}
    led = screen(assessment={"lead_with_known": True}, **known)
    assert [line.split()[1] for line in led if line.startswith("1 ")] == ["CTNNB1", "H1"]
    assert led.index("Hits from data, networks and papers") < led.index("Hits from data")
    assert screen(**known)[1].startswith("Networks and papers add CTNNB1.")


def test_the_tree_has_rows_only_for_nodes_with_figures(screen):
    nodes = [
        {"name": "combined", "p_value": 0.002, **FIGURES},
        {"name": "Root", "parent": "combined", "skipped": "no list"},
        {"name": "human", "parent": "Root", "p_value": 0.03, **FIGURES},
        *(
            {"name": name, "parent": "Root", "skipped": "no orthologs"}
            for name in ("yeast", "ecoli")
        ),
    ]
    lines = screen(nodes=nodes)
    start = lines.index("combined 0 0 40.0% 0.10% 0.002")
    assert lines[start + 1 : start + 4] == [
        "└ human 0 0 40.0% 0.10% 0.03",
        "Root: no list",
        "yeast, ecoli: no orthologs",
    ]


def test_poor_fits_come_before_the_hits_and_notes_on_names_after(screen):
    used = [
        {"gene_id": f"q{n}", "symbol": f"Q{n}", "note": "It is also a name."} for n in range(20)
    ]
    used[3] |= {"fits_poorly": True, "held_out_rank": 15_000}
    lines = screen(query={"used": used}, assessment={"signal": "strong"})
    assert lines[1] == "Fit poorly, by their rank when withheld: Q3 (15,000)."
    notes = [place for place, line in enumerate(lines) if "also a name" in line]
    assert len(notes) == 3
    assert notes[0] > lines.index("1 H1 0 0/20")


def test_a_group_s_support_is_out_of_its_own_size(screen):
    group = {
        "genes": ["q0", "q1", "q2", "q3"],
        "name": "x\x1b[2J",
        "term_id": "GO:1",
        "other_names": ["y"],
    }
    lines = screen(groups=[group | {"hits": [hit(1, supporters=3)]}], outliers=["q4", "q5"])
    assert lines[lines.index("Hits of group 1: x [2J (GO:1)") + 3] == "1 H1 0 3/4"
    assert "1 4 Q0 Q1 Q2 Q3 x [2J; y" in lines
    assert "In no group: Q4, Q5." in lines
