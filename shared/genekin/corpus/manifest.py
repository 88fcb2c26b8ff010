"""The manifest: a TOML file that says what to build a corpus from."""

import difflib
import glob
import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from genekin.base.errors import InputError
from genekin.base.methods import EXPRESSION, KNOWLEDGE
from genekin.corpus.tree import COMBINED
from genekin.formats.text import read_text

BUNDLED = "bundled"

Values = Literal["counts", "tpm", "intensity", "log_intensity", "log_ratio"]

# An assay's name becomes a folder; a species' also a host name, and a leaf of the Newick tree.
_LABEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,62}")
_LABEL_RULE = "Use up to 63 letters, digits, `_`, `-` and `.`, starting with a letter or digit"


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _as_entries(value: object) -> list[object]:
    """A bare path stands for an entry with nothing else."""
    return [{"path": each} if isinstance(each, str) else each for each in _as_list(value)]


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _locate(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def _find_file(path: Path, info: ValidationInfo) -> Path:
    if not (found := _locate(path, info)).is_file():
        raise ValueError(f"there is no file {found}. Paths are relative to the manifest")
    return found


def _find_files(patterns: list[Path], info: ValidationInfo) -> list[Path]:
    folder = _locate(Path(), info)
    files: list[Path] = []
    for pattern in patterns:
        names = glob.glob(str(pattern.expanduser()), root_dir=folder, recursive=True)  # noqa: PTH207
        # Excel keeps a ~$ file beside each open workbook.
        found = [folder / name for name in sorted(names) if not Path(name).name.startswith("~$")]
        if _locate(pattern, info).is_file():
            found = [_locate(pattern, info)]
        if not (found := [path for path in found if path.is_file()]):
            raise ValueError(f"no file matches {pattern} in {folder}, the manifest's folder")
        files += found
    return list(dict.fromkeys(files))


def _find_base(base: object, info: ValidationInfo) -> str | Path:
    if base == BUNDLED:
        return BUNDLED
    if not isinstance(base, str | Path) or not base:
        raise ValueError(f'this should be "{BUNDLED}" or the path of a corpus, not {base!r:.80}')
    if (found := _locate(Path(base), info)).is_file():
        raise ValueError(
            f"{found.name} is a file, and a corpus is a folder. If it is a packed corpus, unpack it"
        )
    if not found.is_dir():
        raise ValueError(
            f'there is no corpus {found}. Give its path from the manifest, or "{BUNDLED}"'
        )
    return found


def check_assay(label: str) -> str:
    if label in KNOWLEDGE:
        raise ValueError(f"{label!r} is kept for prior knowledge. Choose another label")
    if not _LABEL.fullmatch(label):
        raise ValueError(f"{label!r} cannot name an assay. {_LABEL_RULE}")
    return label


def _check_link(link: str) -> str:
    if link and not re.fullmatch(r"https?://\S+", link):
        raise ValueError(f"{link!r:.80} is no web address. Start it with https://")
    return link


Link = Annotated[str, AfterValidator(_check_link)]
File = Annotated[Path, AfterValidator(_find_file)]
Files = Annotated[list[Path], BeforeValidator(_as_list), AfterValidator(_find_files)]
Words = Annotated[list[str], BeforeValidator(_as_list)]


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, value: Any) -> Any:
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key `{key}`. {_suggest(key, cls)}")
        return value

    def files(self) -> Iterator[Path]:
        """The files that this entry names itself."""
        for key, value in self:
            values = value if isinstance(value, list) else [value]
            yield from (path for path in values if isinstance(path, Path) and key != "base")


class StudyEntry(_Entry):
    """One study, or one for each file that a glob matches."""

    path: Files
    name: str = ""
    title: str = ""
    tags: Words = []
    # Who made the data, and where to read about it.
    source: str = ""
    link: Link = ""
    assay: Annotated[str, BeforeValidator(_lower), AfterValidator(check_assay)] = EXPRESSION
    values: Annotated[Values | None, BeforeValidator(_lower)] = None
    platform: File | None = None
    samples: File | None = None
    genes_in: Literal["rows", "columns"] | None = None
    # The columns that are samples, as titles or globs, where the build cannot tell.
    columns: Words = []
    # For compendia: a file that would stop the build is reported and left out.
    skip_unusable: bool = False
    # Workbooks.
    sheet: str = ""
    # AnnData: the cell annotation to pool by, and the matrix to read.
    pool_by: Words = []
    layer: str = ""
    # ARCHS4: the GEO series to take. Default: all.
    series: Words = []


class OrthologEntry(_Entry):
    species: tuple[str, str]
    path: File
    # What the file calls the two species, where it holds several.
    labels: tuple[str, str] | None = None
    sheet: str = ""


class NetworkEntry(_Entry):
    """Pairs of genes that are known to interact."""

    path: File
    # Default: the file's.
    name: str = ""
    # STRING's protein.info or protein.aliases file, which names its proteins.
    names: File | None = None
    source: str = ""
    link: Link = ""


class SpeciesEntry(_Entry):
    taxon: Annotated[int, Field(gt=0, lt=2**31)] | None = None
    genes: File | None = None
    studies: Annotated[list[StudyEntry], BeforeValidator(_as_entries)] = []
    networks: Annotated[list[NetworkEntry], BeforeValidator(_as_entries)] = []
    go: File | None = None
    gene2pubmed: File | None = None
    descriptions: File | None = None
    promoters: File | None = None
    promoter_regions: File | None = None
    conservation: File | None = None
    motifs: File | None = None
    proteins: File | None = None
    protein_hits: File | None = None


class Manifest(_Entry):
    """Every path is absolute and names a file that exists; globs are expanded."""

    name: str = "corpus"
    # The corpus that this one adds to.
    base: Annotated[Literal["bundled"] | Path | None, PlainValidator(_find_base)] = None
    # What the corpus holds and what it lacks, for its users.
    description: str = ""
    tree: str = ""
    species: dict[str, SpeciesEntry] = {}
    orthologs: Annotated[list[OrthologEntry], BeforeValidator(_as_list)] = []
    ontology: File | None = None
    abstracts: Files = []

    _folder: Path = PrivateAttr(default_factory=Path.cwd)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.of(tomllib.loads(read_text(path)), path.absolute().parent, f"{path}: ")
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}.") from error

    @classmethod
    def of(cls, keys: dict[str, Any], folder: Path, where: str = "") -> Self:
        """Paths are relative to `folder`. An error's message starts with `where`."""
        try:
            manifest = cls.model_validate(keys, context={"folder": folder})
        except ValidationError as error:
            raise InputError(f"{where}{_explain(error)}") from error
        manifest._folder = folder
        return manifest

    def relative(self, path: Path) -> str:
        """A file's name for reports, which tells nothing of the machine that built the corpus."""
        inside = path.is_relative_to(self._folder)
        return path.relative_to(self._folder).as_posix() if inside else path.name

    def check_species(self, stored: Collection[str] = ()) -> None:
        """Raises a ValueError. The base has the `stored` species, which need nothing more."""
        if not self.species:
            raise ValueError("species: this is required")
        taken = {COMBINED}
        for name in self.species:
            if not _LABEL.fullmatch(name):
                raise ValueError(f"{name!r} cannot name a species. {_LABEL_RULE}")
            if name.lower() in taken:
                raise ValueError(f"the name {name!r} is taken, whatever its case. Choose another")
            taken.add(name.lower())
        for table in self.orthologs:
            if table.species[0] == table.species[1]:
                raise ValueError(f"orthologs: {table.path.name} needs two different species")
            for name in table.species:
                if name not in self.species:
                    raise ValueError(
                        f"orthologs name the species {name!r}, which has no [species.{name}] "
                        f"section. Add one, or choose from: {', '.join(self.species)}"
                    )
        linked = {*stored, *(name for table in self.orthologs for name in table.species)}
        for name, entry in self.species.items():
            if not (entry.studies or entry.networks or entry.genes or name in linked):
                raise ValueError(
                    f"species.{name} needs `studies`, `networks`, `genes`, or an entry in "
                    "`orthologs`"
                )

    @model_validator(mode="after")
    def _check_alone(self) -> Self:
        # With a base, the builder checks once it knows the base's species.
        if self.base is None:
            self.check_species()
        return self


_PLACES: dict[type[_Entry], str] = {
    Manifest: "at the top of the file, above the first [species.NAME]",
    SpeciesEntry: "under [species.NAME]",
    StudyEntry: "in an entry of `studies`, as in { path = ..., values = ... }",
    OrthologEntry: "in an entry of `orthologs`",
}


def _suggest(key: str, entry: type[_Entry]) -> str:
    for other, place in _PLACES.items():
        if key in other.model_fields:
            return f"It belongs {place}"
    if near := difflib.get_close_matches(key.lower(), entry.model_fields, 1):
        return f"Did you mean `{near[0]}`?"
    return f"The keys here are: {', '.join(entry.model_fields)}"


def _explain(error: ValidationError) -> str:
    problems = []
    for problem in error.errors()[:10]:
        keys = (f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in problem["loc"])
        where = "".join(keys).lstrip(".")
        if problem["type"] == "value_error":
            what = problem["msg"].removeprefix("Value error, ")
        elif problem["type"] == "missing":
            what = "this is required"
        else:
            what = f"{problem['msg'].replace('Input', 'this')}, not {problem['input']!r:.80}"
        problems.append(f"{where}: {what}" if where else what)
    return "\n".join(text if text.endswith("?") else f"{text}." for text in problems)
