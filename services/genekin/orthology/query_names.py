"""A user's names, as they really get written, to genes. Every name is accounted for."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from genekin.corpus.corpus import Species
from genekin.corpus.names import Match
from genekin.orthology.suggestions import date_suggestions, near_matches
from genekin.v1.common_pb2 import Query

# A near match costs a pass over all symbols, so only the first unknown names get one.
_SUGGESTED = 20
_LONGEST_ECHO = 200
# From the separators least likely to be part of a name; PHT1;1 and FMO GS-OX1 are single genes.
_SEPARATORS = [re.compile(pattern) for pattern in (r"[\r\n\t]+", r",", r"\s+", r"[;|]")]
_QUOTES = "\"'“”‘’`"  # noqa: RUF001
_DASHES = str.maketrans("‐‑‒–−", "-----", "\ufeff\u200b")  # noqa: RUF001


def match_names(species: Species, names: Iterable[str]) -> Iterator[tuple[str, Match]]:
    """Match each name whole, and only failing that as a list of names."""
    for name in names:
        yield from _match(species, name.strip(), 0)


def _match(species: Species, name: str, level: int) -> Iterator[tuple[str, Match]]:
    match = species.names.match(name)
    if not match.rows and (bare := name.translate(_DASHES).strip(_QUOTES + " ;")) != name:
        match = species.names.match(bare)
        if not bare:
            return
    if not match.rows and date_suggestions(species, name) is None:
        for index, separator in enumerate(_SEPARATORS[level:], level):
            if len(parts := separator.split(name)) > 1:
                pieces = [p for part in parts for p in _match(species, part.strip(), index + 1)]
                # Words of which none is a gene are one unknown name, such as a title.
                if index < 2 or any(found.rows for _, found in _without_numerals(pieces)):
                    yield from pieces
                    return
                break
    if name:
        yield name, match


def _without_numerals(pieces: list[tuple[str, Match]]) -> list[tuple[str, Match]]:
    """Beside a word, a small number is part of a name: the 9 of "caspase 9" is no Entrez id."""
    worded = any(not name.isdecimal() for name, _ in pieces)
    return [piece for piece in pieces if not (worded and re.fullmatch(r"\d\d?", piece[0]))]


def resolve(
    species: Species, matches: Iterable[tuple[str, Match]], query: Query, *, need_evidence: bool
) -> dict[int, tuple[str, Match]]:
    """Each usable gene once, by row, with its first name. The other names go to `query.unused`."""
    used: dict[int, tuple[str, Match]] = {}
    for name, match in matches:
        rows = match.rows
        candidates: list[str] = []
        if len(rows) > 1:
            reason, candidates = "ambiguous", [unique_name(species, row) for row in rows]
        elif not rows:
            dates = date_suggestions(species, name)
            reason, candidates = ("unknown", []) if dates is None else ("spreadsheet_date", dates)
        elif rows[0] in used:
            reason = "duplicate"
        elif need_evidence and not _has_evidence(species, rows[0]):
            reason = "no_evidence"
        else:
            used[rows[0]] = name, match
            continue
        query.unused.add(input=name[:_LONGEST_ECHO], reason=reason, candidates=candidates)
    return used


def describe(species: Species, used: dict[int, tuple[str, Match]], query: Query) -> None:
    """Fill `query.used`, and suggest near matches for unknown names."""
    ids, symbols = species.genes.ids, species.genes.symbols
    for row, (name, match) in used.items():
        gene = query.used.add(
            input=name,
            gene_id=ids[row],
            symbol=symbols[row],
            matched_by=match.kind,
            studies_measured=int(species.studies_measured[row]) if row < species.rankable else 0,
        )
        if match.others:
            others = ", ".join(unique_name(species, other) for other in match.others[:5])
            gene.note = f"{name} is read as the gene {ids[row]}; it is also a name of {others}."
    for unknown in islice((gene for gene in query.unused if gene.reason == "unknown"), _SUGGESTED):
        unknown.candidates.extend(near_matches(species, unknown.input))


def unique_name(species: Species, row: int) -> str:
    """The gene's symbol, or its id where the symbol would not resolve to it."""
    symbol = species.genes.symbols[row]
    return symbol if species.names.match(symbol).rows == (row,) else species.genes.ids[row]


def _has_evidence(species: Species, row: int) -> bool:
    return row < species.measured or (row < species.rankable and bool(species.has_evidence[row]))
