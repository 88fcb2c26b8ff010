"""Writes the annotation service's part of a corpus."""

from genekin.annotation.go.build import Ontology, build_annotations
from genekin.annotation.literature.build import build_literature
from genekin.annotation.prediction.build import build_prediction
from genekin.corpus.draft import Draft


def build(draft: Draft) -> None:
    """Runs after the merge step, whose neighbour graph `network` prediction uses."""
    _build_go(draft)
    build_literature(draft)


def _build_go(draft: Draft) -> None:
    corpus, manifest = draft.corpus, draft.manifest
    paths = {name: entry.go for name, entry in manifest.species.items() if entry.go}
    if not paths:
        return
    if not manifest.ontology:
        corpus.info.notes.append("`go` annotations are not used, since there is no `ontology`.")
        return
    ontology = Ontology.read(manifest.ontology)
    ontology.write(corpus.folder / "annotation")
    for name, path in paths.items():
        draft.progress(f"Indexing the GO terms of {name}")
        build_annotations(corpus.species[name], path, ontology)
        build_prediction(corpus, corpus.species[name], manifest.species[name].protein_hits)
