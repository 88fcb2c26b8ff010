# One image for every service. From the repository's root:
#   docker build -f deploy/Dockerfile -t genekin .
# BASE can be any Debian or Ubuntu image with Python 3.11 or later and its venv module.
ARG BASE=docker.io/library/python:3.11-slim
FROM ${BASE}

# DIAMOND finds the genes that resemble a protein sequence.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends diamond-aligner \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=type=bind,target=/source \
    python3 -m venv /opt/genekin \
    && /opt/genekin/bin/pip install --no-cache-dir -c /source/constraints.txt /source \
    && useradd --uid 10001 --user-group --home-dir /var/lib/genekin genekin \
    && install -d -o genekin -g genekin /var/lib/genekin /var/cache/genekin

ENV PATH=/opt/genekin/bin:/usr/local/bin:/usr/bin:/bin \
    XDG_CACHE_HOME=/var/cache/genekin \
    NUMBA_CACHE_DIR=/var/cache/genekin/numba
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/genekin

# Builds all of the bundled example and compiles a search, so that a container does not have to.
RUN python -c "from genekin.bundled.locate import bundled_corpus; bundled_corpus().complete()" \
    && genekin search PSMA1 PSMA2 PSMB1 --top 3 --format json

# HTTP, gRPC, and metrics with probes.
EXPOSE 8000 50051 9100
ENTRYPOINT ["genekin"]
CMD ["--help"]
