"""A result as a TSV, CSV or xlsx file."""

import io
from typing import Any
from urllib.parse import urlencode

from flask import Response, request
from google.protobuf.message import Message
from werkzeug.exceptions import Conflict
from werkzeug.utils import secure_filename

from genekin.base.errors import InputError
from genekin.formats.results import MEDIA_TYPES, Table, table_of, write_table
from genekin.v1.jobs_pb2 import Job
from genekin.v1.orthology_pb2 import ResolveResponse
from genekin.v1.report_pb2 import ReportResponse

_QUERY_TABLES = ("used", "unused")


def download(result: Message, name: str, page: int, kind: str, table: str) -> Response:
    """`table` names a list of the result; in a report, after its analysis: `enrich.terms`."""
    headers, source, field = {}, result, table
    if isinstance(source, Job):
        name = source.kind
        if name in ("batch", "evaluate") and source.progress.total > 1:
            name += f"-page-{page + 1}-of-{source.progress.total}"
        if source.HasField("next_page"):
            query = urlencode({**request.args, "page": source.next_page})
            headers["Link"] = f'<?{query}>; rel="next"'
        source = _job_result(source)
    if isinstance(source, ReportResponse):
        analysis, _, field = table.partition(".")
        source = _report_part(source, analysis or "search")

    content = io.BytesIO()
    write_table(_table(source, field), kind, content)
    # A table has no room for the corpus version, so its name carries it.
    version = source.corpus.version if hasattr(source, "corpus") else ""
    stem = secure_filename("-".join(filter(None, ["genekin", name, table, version])))
    headers["Content-Disposition"] = f'attachment; filename="{stem}.{kind}"'
    return Response(content.getvalue(), headers=headers, content_type=MEDIA_TYPES[kind])


def _table(result: Message, field: str) -> Table:
    if hasattr(result, "query") and (field in _QUERY_TABLES or isinstance(result, ResolveResponse)):
        return table_of(result.query, field)
    return table_of(result, field)


def _job_result(job: Job) -> Message:
    if job.state != "succeeded":
        fix = job.error.detail or "Only a job that has succeeded can be downloaded."
        raise Conflict(f"The job's state is {job.state}. {fix}")
    return {"batch": job.batch, "evaluate": job.evaluate}.get(job.kind, job.report)


def _report_part(report: ReportResponse, analysis: str) -> Any:
    parts = {field.name: part for field, part in report.ListFields() if isinstance(part, Message)}
    if analysis in report.problems:
        raise InputError(f"The report has no {analysis}. {report.problems[analysis].detail}")
    if analysis not in parts:
        raise InputError(
            f"Unknown analysis {analysis[:80]!r}. Start `table` with one of: {', '.join(parts)}."
        )
    return parts[analysis]
