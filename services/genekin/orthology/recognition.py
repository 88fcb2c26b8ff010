"""Which species a list of names is from, and when a list cannot be used as it is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from genekin.base.errors import Advice, InputError
from genekin.base.wording import examples
from genekin.corpus.corpus import Corpus, Species
from genekin.internal.orthology_pb2 import NamesRequest, Tally
from genekin.orthology.entries import (
    ORDINARY_WORD,
    is_function_word,
    is_symbol,
    looks_like_english,
    match_entries,
)
from genekin.orthology.query_names import GO_TERM
from genekin.orthology.suggestions import date_suggestions
from genekin.v1.common_pb2 import Query

# What a name says for a species. Species share symbols but spell them differently, aliases are
# shared by chance, and any English word is some gene's alias somewhere.
_EXACT, _OTHER_CASE, _ALIAS, _WORD = 1.0, 0.9, 0.5, 0.01
# Fewer failures than this are slips, whatever the length of the list.
_FEW_NAMES = 3
# Up to here, the note on unknown names shows every one of them.
_HANDFUL = 4
_MOST_NAMES = 0.8
_CLEARLY_MORE = 1.5
# The share of a list that another species must know better to overrule a default.
_CLEAR_GAIN = 0.1


class Familiarity(NamedTuple):
    """How well one species knows a list."""

    score: float
    known: int
    # Known as an id or an official symbol.
    official: int


def tally(species: Species, entry: str) -> Tally:
    named = list(match_entries(species, [entry]))
    return Tally(
        rows=[match.rows[0] for _, match in named if len(match.rows) == 1],
        names=len(named),
        known=sum(bool(match.rows or date_suggestions(species, name)) for name, match in named),
    )


def familiarity(species: Species, entries: Sequence[str]) -> Familiarity:
    score, known, official = 0.0, 0, 0
    for name, match in match_entries(species, entries):
        if not match.rows:
            continue
        known += 1
        official += match.kind != "alias"
        exact = is_symbol(species, name, match)
        if is_function_word(name) or (looks_like_english(name) and not exact):
            score += _WORD
        elif match.kind == "alias":
            score += _ALIAS
        elif exact or name.lower() != species.genes.symbols[match.rows[0]].lower():
            score += _EXACT
        else:
            score += _OTHER_CASE
    return Familiarity(round(score, 6), known, official)


def recognise(corpus: Corpus, entries: Sequence[str]) -> tuple[str, dict[str, Familiarity]]:
    """The likeliest species, which among equals is the first, and how well each knows the list."""
    found = {name: familiarity(species, entries) for name, species in corpus.species.items()}
    return max(found, key=found.__getitem__), found


def check_query(corpus: Corpus, species: Species, request: NamesRequest, query: Query) -> None:
    """Refuse a list that mostly fails, and another species' even if some names are known here."""
    outcomes = Counter(gene.reason for gene in query.unused if gene.reason != ORDINARY_WORD)
    outcomes.update(gene.matched_by for gene in query.used if gene.matched_by != GO_TERM)
    count, unknown = outcomes.total(), outcomes["unknown"]
    half_fails = unknown >= max(_FEW_NAMES, count / 2) or (unknown and not query.used)
    doubtful = unknown + outcomes["alias"] + outcomes["ambiguous"]
    clear_gain = max(_FEW_NAMES, _CLEAR_GAIN * count)
    if half_fails or (request.default_species and doubtful >= clear_gain):
        other, found = recognise(corpus, request.names)
        here, there = found[species.name], found[other]
        if half_fails and there.known > here.known * (_CLEARLY_MORE if query.used else 1):
            raise _other_species(query, (species.name, here.known), (other, there.known), count)
        gain = there.official - here.official
        if request.default_species and gain >= clear_gain and there.known >= _MOST_NAMES * count:
            sides = (species.name, here.official), (other, there.official)
            raise _other_species(query, *sides, count, known="known by symbol or id")
    if not query.used:
        raise InputError(_why_none(species, query))
    if unknown > max(_HANDFUL, count / 2):
        names = [gene.input for gene in query.unused if gene.reason == "unknown"]
        raise InputError(
            f"Only {count - unknown:,} of the {count:,} names {_is(count - unknown)} known in "
            f"{species.name}. Unknown: {examples(names)}. They may be ids of another kind, or "
            f"of a species that this corpus lacks (it has {', '.join(corpus.species)}). "
            "To go on with the rest, remove the unknown names."
        )


def note_spelling(corpus: Corpus, species: Species, query: Query) -> None:
    """Mouse's Cyp7a1 is human's CYP7A1 but for its case, so a default species takes it."""
    named = [gene for gene in query.used if gene.matched_by != GO_TERM]
    recased = [gene for gene in named if gene.input != gene.symbol]
    if 2 * sum(gene.input.lower() == gene.symbol.lower() for gene in recased) <= len(named):
        return
    names = {gene.input for gene in named}
    names.update(gene.input for gene in query.unused if gene.reason == "unknown")
    others = (other for other in corpus.species.values() if other is not species)
    if exact := [other.name for other in others if all(_spells(other, name) for name in names)]:
        note = (
            f"Read as {species.name}, the default, but the names are spelled exactly as in "
            f"{' and '.join(exact)}. Choose the species if you mean another."
        )
        named[0].note = f"{note} {named[0].note}".strip()


def _spells(species: Species, name: str) -> bool:
    return is_symbol(species, name, species.names.match(name))


def _other_species(
    query: Query, here: tuple[str, int], there: tuple[str, int], count: int, known: str = "known"
) -> InputError:
    (species, few), (other, many) = here, there
    if count == 1:
        name = next(gene.input for gene in query.unused if gene.reason == "unknown")
        cause = f"{name} is not known in {species}, but it is known in {other}."
    else:
        some = f"Only {few:,} of the {count:,} genes" if few else f"None of the {count:,} genes"
        cause = (
            f"{some} {_is(few)} {known} in {species}, but {many:,} {_is(many)} known in {other}."
        )
    return InputError(cause, Advice("species", other))


def _is(count: int) -> str:
    return "are" if count > 1 else "is"


def _why_none(species: Species, query: Query) -> str:
    if not query.unused:
        return "No genes. Give at least one symbol or id."
    count = len(query.unused)
    reasons = {gene.reason for gene in query.unused}
    subject = f"None of the {count} genes is" if count > 1 else f"{query.unused[0].input} is not"
    if reasons == {"empty_term"}:
        terms = examples(f"{term.id} ({term.name})" for term in query.terms)
        return f"No {species.name} gene is annotated to {terms}. Try a broader term."
    if reasons == {"no_evidence"}:
        return (
            f"{subject} measured in {species.name} or through an ortholog, so there is "
            "nothing to search with. Try other genes, or a corpus with more studies."
        )
    if count == 1 and query.unused[0].input.upper().startswith("GO:"):
        return f"{subject} a current term of this corpus' ontology. Check the id."
    fix = _hints(query) or f"Use symbols or ids, such as {species.genes.symbols[0]}."
    return f"{subject} known as one gene in {species.name}. {fix}"


def _hints(query: Query) -> str:
    hints: Iterable[str] = (
        f"{gene.input} ({gene.reason.replace('_', ' ')}): try {' or '.join(gene.candidates)}."
        for gene in query.unused
        if gene.candidates
    )
    return " ".join(islice(hints, 3))
