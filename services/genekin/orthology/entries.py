"""The names in what people type or paste: one name, a list in any notation, or a sentence."""

import re
from collections.abc import Iterable, Iterator

from genekin.corpus.corpus import Species
from genekin.corpus.names import Match
from genekin.orthology.suggestions import date_suggestions

# The kind of match of a word that is there as English. `others` has a gene of that symbol.
ORDINARY_WORD = "ordinary_word"

Named = tuple[str, Match]

# From the separators least likely to be part of a name; PHT1;1 and FMO GS-OX1 are single genes.
_SEPARATORS = [re.compile(pattern) for pattern in (r"[\r\n\t]+", r",", r"\s+", r"[;|]", r"/+")]
_FIRST_WITHIN_NAMES = 2
_QUOTES = "\"'“”‘’`"  # noqa: RUF001
_DASHES = str.maketrans("‐‑‒–−", "-----", "\ufeff\u200b")  # noqa: RUF001
# As Python and R print a list. Fly's Su(H) and beta'COP keep their own marks.
_QUOTED = re.compile(rf"(?:\w+\()?[\[({{\s]*[{_QUOTES}](.*)[{_QUOTES}][\])}}\s;.]*")
_PUNCTUATION = _QUOTES + " ;:.?![]{}*"
# Bullets, the numbers of a numbered list, and R's [1].
_MARKER = re.compile(r"[\W_]*|\[\d+\]|\d+[.)]")
# NCBI's symbol for a gene that has no name yet holds its Entrez id, which outlasts the symbol.
_PLACEHOLDER = re.compile(r"LOC(\d+)")
# fmt: off
_FUNCTION_WORDS = frozenset((
    "a", "about", "after", "all", "also", "an", "and", "any", "are", "as", "at", "be", "but", "by",
    "can", "did", "do", "does", "etc", "find", "for", "from", "gene", "genes", "had", "has",
    "have", "how", "i", "if", "in", "into", "is", "it", "its", "like", "may", "me", "my", "no",
    "not", "of", "on", "or", "our", "plus", "so", "than", "that", "the", "their", "these", "they",
    "this", "to", "up", "us", "via", "vs", "was", "we", "were", "what", "when", "which", "who",
    "why", "with",
))
# fmt: on


def match_entries(species: Species, entries: Iterable[str]) -> Iterator[Named]:
    """Match each entry whole, and only failing that as a list of names."""
    for entry in entries:
        # Nearly every entry is one plain name.
        if (
            entry.isalnum()
            and (match := species.names.match(entry, typed=True)).rows
            and not is_function_word(entry)
        ):
            yield entry, match
            continue
        named = list(_match(species, entry.strip(), 0))
        if any(_marks_a_sentence(species, *found) for found in named):
            named = _read_as_sentence(named)
        yield from named


def looks_like_english(name: str) -> bool:
    return name.replace(" ", "").isalpha() and name.islower()


def is_symbol(species: Species, name: str, match: Match) -> bool:
    """Whether the name is a gene's official symbol, to the letter."""
    return any(species.genes.symbols[row] == name for row in match.rows)


def is_function_word(name: str) -> bool:
    """In capitals, WAS and AND are symbols."""
    return name[:1].lower() + name[1:] in _FUNCTION_WORDS


def _marks_a_sentence(species: Species, name: str, match: Match) -> bool:
    """Fly has genes `for` and `not`, which no sentence is told by."""
    return is_function_word(name) and not is_symbol(species, name, match)


def _read_as_sentence(named: list[Named]) -> list[Named]:
    """Where the genes have capitals, `large` and `impact` are no genes either."""
    has_capitals = any(
        match.rows and not name.islower() and not is_function_word(name) for name, match in named
    )

    def is_word(place: int, name: str, match: Match) -> bool:
        # A sentence starts with a capital.
        if place == 0 and name.istitle() and match.kind in ("", "alias"):
            name = name.lower()
        english = looks_like_english(name) and (has_capitals or not match.rows)
        return english or is_function_word(name)

    return [
        (name, _as_word(match) if is_word(at, name, match) else match)
        for at, (name, match) in enumerate(named)
    ]


def _as_word(match: Match) -> Match:
    return Match(kind=ORDINARY_WORD, others=() if match.kind == "alias" else match.rows)


def _match(species: Species, name: str, level: int) -> Iterator[Named]:
    for spelling in _spellings(name):
        if (match := species.names.match(spelling, typed=True)).rows:
            yield spelling, _beside_a_pseudogene(species, spelling, match)
            return
    if placeholder := _PLACEHOLDER.fullmatch(name):
        yield name, species.names.match(placeholder[1])
    elif date_suggestions(species, name) is None and (pieces := _split(species, name, level)):
        yield from pieces
    elif bare := _unquoted(name).strip(_PUNCTUATION):
        yield bare, Match()


def _spellings(name: str) -> Iterator[str]:
    yield name
    if not name.isalnum():
        yield (name := _unquoted(name.translate(_DASHES)))
        yield (name := name.strip(_PUNCTUATION))
        yield name.removeprefix("(").removesuffix(")")


def _unquoted(name: str) -> str:
    quoted = _QUOTED.fullmatch(name)
    return quoted[1] if quoted else name


def _split(species: Species, name: str, level: int) -> list[Named]:
    """The names in a list; none if these are the words of one unknown name, such as a title."""
    for index, separator in enumerate(_SEPARATORS[level:], level):
        if len(parts := separator.split(name)) == 1:
            continue
        parts = [part for part in map(str.strip, parts) if not _MARKER.fullmatch(part)]
        # BRCA1/2 and HLA-A/B stand for names that they do not spell.
        if separator is _SEPARATORS[-1] and any(len(part) < 3 for part in parts):
            return []
        pieces = [piece for part in parts for piece in _match(species, part, index + 1)]
        if index < _FIRST_WITHIN_NAMES:
            return pieces
        if not all(part.isdecimal() for part in parts):
            # Beside a word, a small number is part of a name: the 9 of "caspase 9" is no Entrez id.
            pieces = [(n, Match() if n.isdecimal() and len(n) < 3 else m) for n, m in pieces]
        return pieces if any(match.rows for _, match in pieces) else []
    return []


def _beside_a_pseudogene(species: Species, name: str, match: Match) -> Match:
    """A pseudogene may have its parent's name as an alias: MT-CO2, where the parent has MTCO2."""
    if match.kind != "alias" or name.isalnum() or len(match.rows) > 1:
        return match
    if "pseudo" not in species.genes.types[match.rows[0]]:
        return match
    parents = species.names.match(re.sub(r"\W", "", name), typed=True).rows
    return match._replace(rows=tuple(dict.fromkeys(match.rows + parents)))
