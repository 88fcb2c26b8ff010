"""Results as tables, and as files of any format."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from operator import attrgetter, methodcaller
from typing import IO, Any

from google.protobuf.message import Message

from genekin.base.errors import choose
from genekin.formats.table_files import Cell, Table, write_page, write_table
from genekin.v1.corpus_pb2 import CorpusInfo, StudyInfo
from genekin.v1.explain_pb2 import ExplainResponse, Explanation, SampleScore, StudyScore
from genekin.v1.orthology_pb2 import ResolveResponse
from genekin.v1.ranking_pb2 import (
    EvaluateResponse,
    Group,
    Hit,
    KindRank,
    Node,
    SearchResponse,
    SetRanking,
)
from genekin.v1.similarity_pb2 import EmbeddingResponse, SimilarityResponse

FILE_FORMATS = ("tsv", "csv", "json", "xlsx", "html")
EXPLANATION_TABLES = ("studies", "samples", "heatmap")
_QUERY_TABLES = ("used", "unused")
_FIRST_HIT_COLUMNS = [
    *("rank", "gene_id", "symbol", "score", "description", "gene_type", "precision"),
    *("studies_measured", "side", "paralog_of", "supporters", "supported_by"),
]
_HIT_FIELDS = [
    Hit.DESCRIPTOR.fields_by_name[name]
    for name in dict.fromkeys([*_FIRST_HIT_COLUMNS, *Hit.DESCRIPTOR.fields_by_name])
    if name != "evidence"
]


def write_response(
    response: Message, kind: str, stream: IO[bytes], table: Callable[[], Table]
) -> None:
    """Write the whole response as JSON, or its `table` in any other of FILE_FORMATS."""
    if kind == "json":
        from genekin.formats.json_printer import to_json

        stream.writelines([to_json(response), b"\n"])
    elif kind == "html":
        write_page(table(), stream)
    else:
        write_table(table(), kind, stream)


def table_of(response: Message, field: str = "") -> Table:
    """One list of a response, or of its query; by default its main one."""
    table = _table_of(response, field)
    return Table(table.columns, table.rows, lambda: _about(response))


def _table_of(response: Any, field: str) -> Table:
    if hasattr(response, "query") and (
        field in _QUERY_TABLES or isinstance(response, ResolveResponse)
    ):
        return _table_of(response.query, field)
    if isinstance(response, SearchResponse) and field in ("", "groups"):
        if any(group.hits for group in response.groups):
            return _group_hits(response)
        return _hit_table(response.hits[:])
    if isinstance(response, SearchResponse) and field == "modules":
        return _group_table(response.groups)
    if isinstance(response, ExplainResponse):
        return _explanation_table(response, field)
    if isinstance(response, SimilarityResponse | EmbeddingResponse) and not field:
        rows: Iterable[list[Any]] = (
            [row.gene_id, row.symbol, *row.values[:]] for row in response.rows
        )
        return Table(["gene_id", "symbol", *vector_labels(response)[1]], rows)
    if isinstance(response, CorpusInfo) and field in ("", "studies"):
        parts = ((species.name, species.studies) for species in response.species)
        return _stacked("species", parts, StudyInfo.DESCRIPTOR)
    if isinstance(response, EvaluateResponse) and not field:
        # A set without nodes has one row, with the reason.
        sets = ((r.set, r.nodes or [Node(skipped=r.skipped)]) for r in response.results)
        table = _stacked("set", sets, Node.DESCRIPTOR)
        return Table(["set", "node", *table.columns[2:]], table.rows)
    lists = {f.name: f for f in response.DESCRIPTOR.fields if f.is_repeated and is_record(f)}
    field = choose("table", field or next(iter(lists), ""), lists)
    return table_of_list(getattr(response, field)[:], lists[field].message_type)


def table_of_list(messages: Sequence[Any], descriptor: Any) -> Table:
    if descriptor is Hit.DESCRIPTOR:
        return _hit_table(messages)
    if descriptor is Group.DESCRIPTOR:
        return _group_table(messages)
    if descriptor is SetRanking.DESCRIPTOR:
        details = any(m.HasField("confidence") for m in messages)
        filtered = any(m.hits[-1].genome_rank > m.hits[-1].rank for m in messages if m.hits)
        return batch_table(messages, details=details, filtered=filtered)
    return tabulate(messages, descriptor)


def tabulate(messages: Iterable[Message], descriptor: Any) -> Table:
    """A row for each message and a column for each field; nested messages are flattened."""
    paths, messages = list(_paths(descriptor)), list(messages)
    columns = ["_".join(field.name for field in path) for path in paths]
    return Table(columns, zip(*(map(_reader(*path), messages) for path in paths), strict=True))


def batch_table(
    results: Iterable[SetRanking], *, details: bool = False, filtered: bool = False
) -> Table:
    """Every set's hits, end to end; rows are made as they are written."""
    fields = _HIT_FIELDS if details else _HIT_FIELDS[:4]
    if filtered and not details:
        fields = [*fields, Hit.DESCRIPTOR.fields_by_name["genome_rank"]]
    readers = [_reader(field) for field in fields]

    def rows(result: SetRanking) -> Iterable[Sequence[Cell]]:
        hits = result.hits[:]
        cells = [repeat(result.set), *(map(read, hits) for read in readers)]
        return zip(*cells, *[repeat(_p_value(result))] * details, strict=False)

    columns = ["set", *(field.name for field in fields), *["p_value"] * details]
    return Table(columns, chain.from_iterable(map(rows, results)))


def vector_labels(response: SimilarityResponse | EmbeddingResponse) -> tuple[list[str], list[str]]:
    """The names of a matrix' rows and columns. Genes that share a symbol go by their ids."""
    symbols = Counter(row.symbol for row in response.rows)
    genes = [row.symbol if symbols[row.symbol] == 1 else row.gene_id for row in response.rows]
    if isinstance(response, SimilarityResponse):
        return genes, genes
    width = len(response.rows[0].values) if response.rows else 0
    return genes, [f"dim_{number}" for number in range(1, width + 1)]


def _hit_table(hits: Sequence[Hit]) -> Table:
    """Hits, with what ties the known ones to the query, and their rank in each species and kind."""
    columns: dict[str, Iterable[Cell]] = {f.name: map(_reader(f), hits) for f in _HIT_FIELDS}
    ties = [hit.ties[:] for hit in hits]
    for name in ("networks", "pmids"):
        columns[name] = [
            "|".join(dict.fromkeys(entry for tie in each for entry in getattr(tie, name)[:]))
            if each
            else ""
            for each in ties
        ]
    by_species = [{each.species: each.rank for each in hit.evidence[:]} for hit in hits]
    by_kind = [{each.kind: each.rank for each in hit.kinds[:]} for hit in hits]
    for prefix, ranks in (("rank_in", by_species), ("rank_by", by_kind)):
        for name in sorted(set(chain.from_iterable(ranks))):
            columns[f"{prefix}_{name}"] = map(methodcaller("get", name), ranks)
    return Table(list(columns), zip(*columns.values(), strict=True))


def _group_table(groups: Sequence[Group]) -> Table:
    fields = [f for f in Group.DESCRIPTOR.fields if not f.message_type and f.name != "genes"]
    columns: dict[str, Iterable[Cell]] = {
        "group": range(1, len(groups) + 1),
        **{field.name: map(_reader(field), groups) for field in fields},
        "size": [len(group.genes) for group in groups],
        "p_value": map(_p_value, groups),
        "genes": ["|".join(group.genes) for group in groups],
        "first_hits": ["|".join(hit.symbol for hit in group.hits[:10]) for group in groups],
    }
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def _p_value(ranked: Group | SetRanking) -> float | None:
    return ranked.confidence.p_value if ranked.confidence.HasField("p_value") else None


def _group_hits(response: SearchResponse) -> Table:
    """Every group's hits, end to end; the last columns say whose they are."""
    table = _hit_table([hit for group in response.groups for hit in group.hits[:]])
    groups = chain.from_iterable(
        repeat((len(g.genes), g.side, g.name, "|".join(g.other_names), number), len(g.hits))
        for number, g in enumerate(response.groups, 1)
    )
    rows = ((*row, *group) for row, group in zip(table.rows, groups, strict=True))
    whose = ["group_size", "group_side", "group_name", "group_other_names", "group"]
    return Table([*table.columns, *whose], rows)


def _explanation_table(response: ExplainResponse, name: str) -> Table:
    """Every species in one table."""
    name = choose("table", name or EXPLANATION_TABLES[0], EXPLANATION_TABLES)
    if name == "heatmap":
        columns = "role gene_id symbol measured_id measured_symbol study sample value transform"
        cells = (cell for part in response.explanations for cell in _heatmap_cells(part))
        return Table(["species", *columns.split()], cells)
    parts = ((part.species, getattr(part, name)) for part in response.explanations)
    return _stacked("species", parts, (StudyScore if name == "studies" else SampleScore).DESCRIPTOR)


def _heatmap_cells(part: Explanation) -> Iterator[list[Cell]]:
    """A row for each measured cell, which says how its value was made."""
    for row in part.heatmap:
        gene = (row.role, row.gene_id, row.symbol, row.measured_id, row.measured_symbol)
        for column, value in zip(row.columns, row.values, strict=True):
            sample = part.samples[column]
            yield [part.species, *gene, sample.study, sample.sample, value, sample.transform]


def _stacked(label: str, parts: Iterable[tuple[str, Iterable[Any]]], descriptor: Any) -> Table:
    """Named lists of one kind of message, end to end, with the name in a first column."""
    rows = ((name, *row) for name, part in parts for row in tabulate(part, descriptor).rows)
    return Table([label, *tabulate([], descriptor).columns], rows)


def _about(response: Any) -> Iterator[tuple[str, Cell]]:
    """What a table answers, for a file that has room to say so."""
    from importlib.metadata import version

    if hasattr(response, "query"):
        yield "query", " ".join(gene.symbol for gene in response.query.used)
    for name in ("species", "node", "method", "evidence", "verdict"):
        if isinstance(value := getattr(response, name, None), str) and value:
            yield name, value
    yield from (("note", note) for note in getattr(response, "notes", ()))
    if hasattr(response, "corpus"):
        yield "corpus", f"{response.corpus.name} {response.corpus.version}"
    yield "genekin", version("genekin")


def is_record(field: Any) -> bool:
    """Whether a field holds messages, and is no map."""
    return field.message_type is not None and not field.message_type.GetOptions().map_entry


def _paths(descriptor: Any) -> Iterator[list[Any]]:
    for field in descriptor.fields:
        if is_record(field) and not field.is_repeated:
            yield from ([field, *path] for path in _paths(field.message_type))
        else:
            yield [field]


def _reader(field: Any, *below: Any) -> Callable[[Any], Cell]:
    """A list becomes one cell, joined by "|"; a message in it stands for its first field.

    Of a hit's kinds, only those that support it are named.
    """
    name, get = field.name, attrgetter(field.name)
    if below:
        inner = _reader(*below)
        return lambda message: inner(get(message)) if message.HasField(name) else None
    if field.has_presence:
        return lambda message: get(message) if message.HasField(name) else None
    if not field.is_repeated:
        return get
    if field.type == field.TYPE_STRING:
        return lambda message: "|".join(get(message)[:])
    if field.message_type is KindRank.DESCRIPTOR:
        return lambda hit: "|".join([each.kind for each in hit.kinds[:] if each.supports])
    if is_record(field):
        first = attrgetter(field.message_type.fields[0].name)
        return lambda message: "|".join(map(str, map(first, get(message)[:])))
    if field.message_type:
        return lambda message: "|".join(f"{k}={v}" for k, v in sorted(get(message).items()))
    text = "{:.6g}".format if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE) else str
    return lambda message: "|".join(map(text, get(message)[:]))
