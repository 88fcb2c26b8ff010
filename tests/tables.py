"""Tables as people save them."""

import csv
import gzip
import io

import xlsxwriter


def text(rows, separator="\t", line_end="\n", quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(
        rows
    )
    return stream.getvalue()


def workbook(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "d-mmm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


def saved(rows, rng):
    """`rows` in one of the ways that spreadsheets and scripts save them, drawn at random."""
    width = len(rows[0])
    rows = [list(row) for row in rows]
    for _ in range(rng.randrange(3)):
        rows.insert(rng.randrange(1, len(rows) + 1), [""] * rng.choice([0, width]))
    for title in rng.sample(["Table S1, as of März", "# made by a script", ""], rng.randrange(4)):
        rows.insert(0, [title] + [""] * rng.choice([0, width - 1]))
    if rng.random() < 0.15:
        return workbook(data=rows)
    separator = rng.choice("\t,;")
    if rng.random() < 0.5:
        rows = [[str(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in rows]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    content = text(rows, separator, rng.choice(["\n", "\r\n", "\r"]), quoting)
    content = content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return gzip.compress(content) if rng.random() < 0.3 else content
