"""The sheets of an Excel or OpenDocument workbook, as text."""

import io
import zipfile
from typing import TYPE_CHECKING

from genekin.base.errors import InputError, choose
from genekin.formats.text import FILE_BYTES, check_size

if TYPE_CHECKING:
    import polars as pl

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def read_sheets(
    content: bytes, name: str, sheet: str = "", limit: int = FILE_BYTES
) -> dict[str, "pl.DataFrame"]:
    """The named sheet, or else every visible one that holds something. Dates become ISO text."""
    import fastexcel

    try:
        if content.startswith(_ZIP):
            members = zipfile.ZipFile(io.BytesIO(content)).infolist()
            check_size(sum(member.file_size for member in members), len(content), name, limit)
        workbook = fastexcel.read_excel(content)
        titles = [choose("sheet", sheet, workbook.sheet_names)] if sheet else workbook.sheet_names
        sheets = [workbook.load_sheet(title, header_row=None, dtypes="string") for title in titles]
        return {
            found.name: found.to_polars()
            for found in sheets
            if found.height and (sheet or found.visible == "visible")
        }
    except (zipfile.BadZipFile, fastexcel.FastExcelError) as error:
        raise InputError(
            f"{name} is a damaged workbook, or an archive of other files. "
            "Save it again as xlsx or text, or unpack it."
        ) from error
