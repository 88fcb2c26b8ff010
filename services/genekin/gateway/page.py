"""The web page: static files, and the plotting library from its own package."""

import gzip
from functools import cache

from flask import Blueprint, Response, request

from genekin.gateway.assets import POLICY, STATIC, plotly_script

__all__ = ["POLICY", "page"]

page = Blueprint("page", __name__, static_folder=STATIC, static_url_path="/static")


@page.get("/")
def index() -> Response:
    return page.send_static_file("index.html")


@page.get("/static/plotly.min.js")
def plotly() -> Response:
    compress = request.accept_encodings.quality("gzip") > 0
    response = Response(_plotly_bytes(compress), mimetype="text/javascript")
    if compress:
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    response.add_etag()
    response.make_conditional(request)
    return response


@cache
def _plotly_bytes(compress: bool) -> bytes:
    script = plotly_script()
    return gzip.compress(script, compresslevel=4, mtime=0) if compress else script
