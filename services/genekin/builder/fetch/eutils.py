"""NCBI's E-utilities: GEO's records and PubMed's abstracts."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar
from xml.etree import ElementTree

import requests

from genekin.builder.fetch.web import BadReplyError, Web
from genekin.formats.pubmed import Abstract, parse_abstracts

T = TypeVar("T")

URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
PAGE = 400


class GeoRecord(NamedTuple):
    accession: str
    # Each of these three may list several, with semicolons between them.
    taxon: str
    kind: str
    platform: str
    samples: int


@dataclass(frozen=True)
class Eutils:
    web: Web
    api_key: str = field(default="", repr=False)

    def search_geo(self, term: str) -> list[str]:
        """The ids of every record that matches."""

        def read(response: requests.Response) -> tuple[int, list[str]]:
            result = _json(response, "esearchresult", "idlist")
            return int(result["count"]), result["idlist"]

        ids: list[str] = []
        while True:
            page = {"retstart": str(len(ids)), "retmax": str(PAGE)}
            count, found = self._ask("esearch", read, db="gds", term=term, retmode="json", **page)
            ids += found
            if not found or len(ids) >= count:
                return ids

    def geo_records(self, ids: Sequence[str]) -> list[GeoRecord]:
        """The records of those ids that GEO knows."""

        def read(response: requests.Response) -> list[GeoRecord]:
            result = _json(response, "result", "uids")
            return [
                GeoRecord(
                    found["accession"],
                    found.get("taxon", ""),
                    found.get("gdstype", ""),
                    found.get("gpl", ""),
                    int(found.get("n_samples") or 0),
                )
                for found in map(result.__getitem__, result["uids"])
                if "accession" in found
            ]

        records = []
        for start in range(0, len(ids), PAGE):
            page = ",".join(ids[start : start + PAGE])
            records += self._ask("esummary", read, db="gds", id=page, retmode="json")
        return records

    def abstracts(self, pmids: Sequence[int]) -> list[Abstract]:
        """Up to a page of papers. PubMed leaves out those that it has withdrawn."""

        def read(response: requests.Response) -> list[Abstract]:
            with suppress(ElementTree.ParseError):
                papers = list(parse_abstracts(io.BytesIO(response.content)))
                if papers or ElementTree.fromstring(response.content).tag == "PubmedArticleSet":
                    return [paper for paper in papers if paper.pmid in pmids]
            raise BadReplyError("the reply was not whole PubMed XML")

        return self._ask("efetch", read, db="pubmed", id=",".join(map(str, pmids)), retmode="xml")

    def _ask(self, tool: str, read: Callable[[requests.Response], T], **form: str) -> T:
        # By POST: lists of ids are long, and the key stays out of URLs, and so out of logs.
        key = {"api_key": self.api_key} if self.api_key else {}
        url, form = f"{URL}/{tool}.fcgi", {**form, **key, "tool": "genekin"}
        return self.web.ask("POST", url, read, form=form, per_second=10 if key else 3)


def _json(response: requests.Response, part: str, needed: str) -> dict[str, Any]:
    """NCBI reports its own failures with status 200. They can quote the key, so none is shown."""
    try:
        result: dict[str, Any] = response.json()[part]
        result[needed]
    except (ValueError, KeyError, TypeError):
        raise BadReplyError("NCBI sent an error in place of a result") from None
    return result
