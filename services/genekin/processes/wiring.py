"""Gives the coordinator's pipelines the servicers themselves, with no network in between."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from genekin.base.memo import cached_property
from genekin.coordinator.backends import Backends
from genekin.corpus.corpus import Corpus

# Each service's class, in the `service` module of its package.
SERVICERS = {
    "orthology": "OrthologyService",
    "search": "SearchService",
    "merge": "MergeService",
    "annotation": "AnnotationService",
    "tfbs": "TfbsService",
}


def servicer(name: str, corpus: Corpus, *needs: object) -> Any:
    """A service by its name. A search worker needs its species, and merge the workers."""
    return getattr(import_module(f"genekin.{name}.service"), SERVICERS[name])(corpus, *needs)


class _OnFirstUse:
    """Stands for a servicer until it is called, so that a command imports only what it runs."""

    def __init__(self, create: Callable[[], Any]) -> None:
        self._create = create

    @cached_property
    def _servicer(self) -> Any:
        return self._create()

    def __getattr__(self, method: str) -> Any:
        return getattr(self._servicer, method)


def local_backends(corpus: Corpus) -> Backends:
    def lazy(name: str, *needs: object) -> Any:
        return _OnFirstUse(partial(servicer, name, corpus, *needs))

    workers = {species.name: lazy("search", species.name) for species in corpus.expressed}
    return Backends(
        corpus=corpus.info,
        nodes=corpus.nodes,
        orthology=lazy("orthology"),
        search=workers,
        merge=lazy("merge", workers),
        annotation=lazy("annotation"),
        tfbs=lazy("tfbs"),
    )
