"""SGD's archive of yeast expression studies, which its SPELL search engine runs on."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from genekin.base.errors import InputError
from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.task import Site, Task
from genekin.builder.source_files import create_text
from genekin.formats.text import check_size, to_utf8

_ARCHIVE = (
    "https://s3-us-west-2.amazonaws.com/sgd-archive.yeastgenome.org"
    "/expression/microarray/all_spell_datasets.tar.gz"
)
# A row of a README's table: PCL file, description, conditions, tags and channels.
_README_ROW = re.compile(r"^([^\t\n]+\.pcl) *\t([^\t\n]*)\t[^\t\n]*\t([^\t\n]*)", re.MULTILINE)


def spell(site: Site) -> Task:
    def finish(archive: Path) -> None:
        studies: dict[PurePosixPath, Path] = {}
        described: dict[PurePosixPath, dict[str, str | list[str]]] = {}
        for member, text in _read(archive):
            if member.suffix == ".pcl":
                # Only these characters reach the disk, so no member can be written elsewhere.
                file = re.sub(r"[^\w.-]", "_", f"{member.parent.name}_{member.name}.gz")
                studies[member] = site.path(f"yeast/spell/{file.lstrip('._')}")
                with create_text(studies[member]) as study:
                    study.write(text)
            else:
                for name, title, tags in _README_ROW.findall(text):
                    tag_list = [tag.strip() for tag in tags.split("|") if tag.strip()]
                    described[member.parent / name] = {"title": title.strip(), "tags": tag_list}
        if not studies:
            raise InputError(f"{archive.name} holds no PCL file.")
        for member, path in sorted(studies.items()):
            site.manifest.add_study("yeast", path, skip_unusable=True, **described.get(member, {}))

    return Task("yeast", "SPELL studies", [Download(_ARCHIVE, "yeast/spell.tar.gz")], finish)


def _read(archive: Path) -> Iterator[tuple[PurePosixPath, str]]:
    """Every PCL file and README, as `study folder/name`, whether or not it is zipped again."""
    try:
        with tarfile.open(archive, "r|gz") as members:
            for member in members:
                path = PurePosixPath(member.name)
                if member.isfile() and (file := members.extractfile(member)):
                    if _is_wanted(path):
                        text = to_utf8(file.read(), path.name).decode()
                        yield PurePosixPath(path.parent.name, path.name), text
                    elif path.suffix == ".zip" and not path.name.startswith("."):
                        yield from _unzip(path, file.read())
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise InputError(f"{archive.name} cannot be unpacked: {error}.") from error


def _unzip(path: PurePosixPath, content: bytes) -> Iterator[tuple[PurePosixPath, str]]:
    with zipfile.ZipFile(io.BytesIO(content)) as members:
        for member in members.infolist():
            if _is_wanted(inner := PurePosixPath(member.filename)):
                check_size(member.file_size, member.compress_size, inner.name)
                text = to_utf8(members.read(member), inner.name).decode()
                yield PurePosixPath(inner.parent.name or path.stem, inner.name), text


def _is_wanted(path: PurePosixPath) -> bool:
    return path.name.endswith((".pcl", "README")) and not path.name.startswith(".")
