"""A corpus as one file: a zip of its data, without the indexes that a build derives from it.

The indexes are five sixths of a corpus and hardly compress, so unpacking builds them again.
"""

import hashlib
import re
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from genekin.base.errors import CorpusError, InputError
from genekin.base.limits import check_limit
from genekin.base.progress import Progress
from genekin.builder.build import write_corpus
from genekin.builder.source_files import create_file
from genekin.corpus.checksums import list_files
from genekin.corpus.folder import GZIP, read_plain
from genekin.corpus.index import INDEX, MALFORMED, Index
from genekin.corpus.manifest import Manifest
from genekin.corpus.publishing import content_hash, stage
from genekin.corpus.versions import PublishedCorpus, open_corpus
from genekin.v1.corpus_pb2 import CorpusInfo

FILES, SPECIES = 200_000, 256
INDEX_BYTES = 64 * 2**20
# A pack may unpack to this many times its size, or to the allowance if that is more.
EXPANSION, ALLOWANCE = 50, 256 * 2**20

# What is not listed here is packed, so a new kind of part is never lost.
_DERIVED = re.compile(
    r"species/[^/]+/("
    r"search/|merge/"
    r"|orthology/(links|best|paralogs|families|has_evidence)\."
    r"|annotation/prediction/(?!sequence/blast)."
    r"|annotation/literature/(vectors|links|degrees)\."
    r"|tfbs/(best|surprise)\."
    r")"
)
# No step of such a path is empty or starts with a dot, so it cannot lead out of its folder.
_PLAIN_PATH = re.compile(r"(\w[\w.-]{0,99}/){0,9}\w[\w.-]{0,99}\.(npy|json)", re.ASCII)
_UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, *MALFORMED)


def pack_corpus(corpus: PublishedCorpus, out: Path, progress: Progress) -> None:
    """The same version always gives the same file."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Name the file to write, such as lab.genekin.")
    contents = corpus.contents
    contents.complete(lambda prefix: not _DERIVED.match(prefix))
    names = sorted(name for name in contents.files if not _DERIVED.match(name))
    progress(f"Packing {len(names):,} files")
    files = {}
    with create_file(out) as file, ZipFile(file, "w") as pack:
        for name in names:
            contents.check(name)
            # Nothing inside is compressed again, so the zip's own sizes bound what it can cost.
            plain, content = name.removesuffix(GZIP), read_plain(contents.root / name)
            files[plain] = [len(content), hashlib.sha256(content).hexdigest(), zlib.crc32(content)]
            pack.writestr(ZipInfo(plain), content, ZIP_DEFLATED)
        pack.writestr(ZipInfo(INDEX), Index(corpus.info, files).text(), ZIP_DEFLATED)


def unpack_corpus(path: Path, out: Path, progress: Progress) -> PublishedCorpus:
    """Make the pack's corpus the current version of the folder `out`. The file is not trusted."""
    try:
        with path.open("rb") as file, ZipFile(file) as pack:
            index = _read_index(pack, path.stat().st_size)
            with stage(out, progress) as staging:
                progress(f"Unpacking {len(index.files):,} files")
                # Only what the index lists, and only as plain files. The build checks each hash.
                staging.scratch.mkdir()
                pack.extractall(staging.scratch, index.files)
                (staging.scratch / INDEX).write_text(index.text())
                packed = index.info
                manifest = Manifest(base=staging.scratch, name=packed.name)
                info = write_corpus(manifest, open_corpus(staging.scratch), staging, progress)
                _restore_report(info, packed)
                progress("Publishing")
                if content_hash(info, list_files(staging.path)) != packed.version:
                    info.notes.append(
                        f"Packed as version {packed.version}. Its indexes were built again, and "
                        "another release or processor may give slightly different scores."
                    )
                return staging.publish(info)
    except (CorpusError, *_UNREADABLE) as error:
        if isinstance(error.__cause__, OSError):
            raise
        raise InputError(
            f"{path.name} is damaged, or was not made by this release's `genekin corpus pack`. "
            f"Get the file again. ({error!s:.200})"
        ) from error


def _read_index(pack: ZipFile, size: int) -> Index:
    """The pack's index, once all that it and the zip claim is within the limits."""
    fix = "Copy the corpus' folder instead."
    check_limit(len(pack.infolist()), FILES, "files in a pack", fix)
    check_limit(pack.getinfo(INDEX).file_size, INDEX_BYTES, "bytes in a pack's index", fix)
    if any(member.compress_type != ZIP_DEFLATED for member in pack.infolist()):
        raise ValueError("it is compressed in another way")
    with pack.open(INDEX) as file:
        index = Index.parse(file.read(INDEX_BYTES))
    check_limit(len(index.info.species), SPECIES, "species in a pack", fix)
    for name in index.files:
        if name == INDEX or not _PLAIN_PATH.fullmatch(name):
            raise ValueError(f"it lists a file named {name!r:.80}")
    # ZipFile yields no more of a member than the size that it states.
    unpacked = sum(pack.getinfo(name).file_size for name in index.files)
    check_limit(unpacked, max(ALLOWANCE, EXPANSION * size), "bytes, unpacked,", fix)
    return Index(index.info, index.files)


def _restore_report(info: CorpusInfo, packed: CorpusInfo) -> None:
    """It is the same corpus, so what its own build reported stands."""
    info.description = packed.description
    info.notes[:] = packed.notes
    for species, before in zip(info.species, packed.species, strict=True):
        species.notes[:] = dict.fromkeys([*before.notes, *species.notes])
