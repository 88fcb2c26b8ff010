from genekin.builder.fetch.promoters import Promoter, from_refseq, from_ucsc
from tests.builder.fetch.providers import row


def test_a_gene_takes_its_oldest_mrna_on_the_primary_assembly(tmp_path):
    (upstream := tmp_path / "upstream.fa").write_text(
        ">NM_000001_up_1000_chr6_GL000250v2_alt_5_f chr6_GL000250v2_alt:5-8\nAAAA\n"
        ">NR_000002_up_1000_chr6_5_f chr6:5-8\nCCCC\n"
        ">NM_001000000_up_1000_chr6_15_f chr6:15-18\nGGGG\n"
        ">NM_020000_up_1000_chr6_25_r chr6:25-28\nacgt\n"
        ">NM_999999_up_1000_chr1_5_f chr1:5-8\nTTTT\n"
    )
    transcripts = ["NM_000001", "NR_000002", "NM_001000000", "NM_020000"]
    (refgene := tmp_path / "refGene.txt").write_text(
        "".join(row(0, transcript, *[0] * 10, "TNF") for transcript in transcripts)
    )
    assert list(from_ucsc(upstream, refgene)) == [Promoter("chr6", 24, 28, "TNF", "-", "ACGT")]


def test_promoters_are_cut_on_their_own_strand_and_stop_at_the_ends(tmp_path):
    (genome := tmp_path / "genome.fna").write_text(">NC_1 chromosome\nGATatgtaaCCCttacatAAC\n")
    (features := tmp_path / "features.txt").write_text(
        row("# feature", "class", "genomic_accession", "start", "end", "strand", "GeneID")
        + row("gene", "protein_coding", "NC_1", 4, 9, "+", 1)
        + row("gene", "protein_coding", "NC_1", 13, 18, "-", 2)
        + row("gene", "protein_coding", "NC_1", 1, 9, "+", 3)
        + row("gene", "tRNA", "NC_1", 10, 12, "+", 4)
    )
    assert list(from_refseq(genome, features)) == [
        Promoter("NC_1", 0, 3, "1", "+", "GAT"),
        Promoter("NC_1", 18, 21, "2", "-", "GTT"),
    ]
