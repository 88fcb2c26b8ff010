"""Small corpora with planted modules, in which the right answer is known."""

import numpy as np

from genekin.builder.build import build_corpus

MODULE = 20


def module(number, species="a", size=MODULE):
    return [f"{species}{gene}" for gene in range(number * MODULE, number * MODULE + size)]


def planted(rng, genes, samples, noise=0.7):
    """Modules 0 to 4 each share a profile, and module 1's is the reverse of module 0's."""
    profiles = rng.standard_normal((5, samples))
    profiles[1] = -profiles[0]
    values = noise * rng.standard_normal((genes, samples))
    values[: 5 * MODULE] += np.repeat(profiles, MODULE, axis=0)[:genes]
    values[rng.random(values.shape) < 0.02] = np.nan
    return values


def write_study(path, names, values):
    lines = ["\t".join(["gene", *(f"s{i}" for i in range(values.shape[1]))])]
    lines += [
        "\t".join([name, *(f"{v:.3f}" for v in row)])
        for name, row in zip(names, values, strict=True)
    ]
    path.write_text("\n".join(lines) + "\n")


def build(folder, studies, *, genes=400, samples=40, tree="", links=None, extra_pairs=()):
    """`studies` counts each species' studies. Gene i is gene i's ortholog in every species.

    `links` lists the species pairs that have a table; by default the first has one with each.
    """
    rng = np.random.default_rng(0)
    first, *others = studies
    lines = [f'tree = "{tree}"'] if tree else []
    lines.append("orthologs = [")
    for one, other in [(first, name) for name in others] if links is None else links:
        pairs = [(f"{one}{i}", f"{other}{i}", 2) for i in range(genes * 3 // 4)]
        pairs += [(a, b, 1) for a, b in extra_pairs if a.startswith(one) and b.startswith(other)]
        rows = "".join(f"{a}\t{b}\t{score}\n" for a, b, score in pairs)
        (folder / f"{one}-{other}.tsv").write_text(f"{one}\t{other}\tscore\n{rows}")
        lines.append(f'  {{ species = ["{one}", "{other}"], path = "{one}-{other}.tsv" }},')
    lines.append("]")
    for species, count in studies.items():
        lines += [f"[species.{species}]", "studies = ["]
        for index in range(count):
            path = folder / f"{species}_{index}.tsv"
            write_study(path, [f"{species}{i}" for i in range(genes)], planted(rng, genes, samples))
            lines.append(f'{{ path = "{path.name}", values = "log_ratio", tags = ["t{index}"] }},')
        lines.append("]")
    (folder / "corpus.toml").write_text("\n".join(lines) + "\n")
    return build_corpus(folder / "corpus.toml", folder / "corpus")
