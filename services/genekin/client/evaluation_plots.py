"""A figure for each analysis of `evaluation`. Save one with `figure.savefig("name.svg")`."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from genekin.base.errors import InputError
from genekin.client.plots import BLUE, GREY, ORANGE, PRECISION, Picture, plain
from genekin.client.precision import CLEAR_GAIN, NodePrecision, Robustness, SpeciesGain

_COLOURS = [BLUE, ORANGE, "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000"]
_DAMAGE_LABELS = {"drop_samples": "Samples dropped", "shuffle_orthologs": "Orthologs shuffled"}
_SETS_NAMED = 15


def plot_analysis(rows: Sequence[Any]) -> Figure:
    """The figure for the rows of `precision_by_node`, `species_gains` or `robustness`."""
    if not rows:
        raise InputError("There is nothing to plot: no set could be tested.")
    if isinstance(rows[0], NodePrecision):
        return _plot_nodes(rows)
    return _plot_gains(rows) if isinstance(rows[0], SpeciesGain) else _plot_robustness(rows)


def _plot_nodes(rows: Sequence[NodePrecision]) -> Figure:
    figure = Picture(7, 1.4 + 0.3 * len(rows))
    axes = _plain(figure.add_subplot())
    most = max(row.sets for row in rows)
    legend: list[Artist] = []
    for merged, colour, label in [(True, BLUE, "Several species"), (False, ORANGE, "One species")]:
        if bars := {place: row for place, row in enumerate(rows) if row.merged == merged}:
            means = [row.precision for row in bars.values()]
            errors = [row.standard_error or 0 for row in bars.values()]
            colours = [(colour, 0.35 if row.sets < most / 2 else 1) for row in bars.values()]
            axes.barh(list(bars), means, xerr=errors, color=colours)
            legend.append(Patch(color=colour, label=label))
    places = range(len(rows))
    legend += axes.plot(
        [row.chance for row in rows], places, "kx", markersize=4, label="Chance", clip_on=False
    )
    axes.set_yticks(places, [f"{row.node} ({row.sets:,})" for row in rows], parse_math=False)
    axes.invert_yaxis()
    axes.set(xlabel=f"{PRECISION}: mean and standard error", ylabel="Node (sets)", xlim=(0, None))
    if any(row.sets < most / 2 for row in rows):
        legend.append(Patch(color=(GREY, 0.35), label="Pale: under half of the sets"))
    axes.legend(handles=legend, frameon=False, loc="lower right")
    return figure


def _plot_gains(rows: Sequence[SpeciesGain]) -> Figure:
    figure = Picture(12, 5)
    every, largest = map(_plain, figure.subplots(1, 2, width_ratios=[3, 2]))
    for needs, colour, label in [(False, GREY, "Other sets"), (True, BLUE, "Need several species")]:
        chosen = [row for row in rows if row.needs_several == needs]
        x, y = [row.species_precision for row in chosen], [row.merged_precision for row in chosen]
        every.scatter(x, y, 18, colour, label=f"{label} ({len(chosen):,})", clip_on=False)
    every.axline((0, 0), slope=1, color="black", linewidth=0.6)
    every.axline((0, CLEAR_GAIN), slope=1, color="black", linewidth=0.6, linestyle=":")
    every.set(xlim=(0, 1), ylim=(0, 1), xlabel="Best single species", ylabel="Best merged list")
    every.set_title(PRECISION)
    every.yaxis.set_major_formatter(_percent)
    every.legend(frameon=False, loc="lower right")

    named = rows[:_SETS_NAMED]
    places = range(len(named))
    single, merged = [r.species_precision for r in named], [r.merged_precision for r in named]
    largest.hlines(places, single, merged, GREY, linewidth=1)
    largest.plot(single, places, "s", color=ORANGE, label="Best single species", clip_on=False)
    largest.plot(merged, places, "o", color=BLUE, label="Best merged list", clip_on=False)
    names = [row.set if len(row.set) <= 45 else f"{row.set[:44]}…" for row in named]
    largest.set_yticks(places, names, parse_math=False, fontsize="small")
    largest.invert_yaxis()
    largest.set(xlim=(0, 1), title="The largest gains")
    largest.legend(frameon=False, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.06))
    return figure


def _plot_robustness(rows: Sequence[Robustness]) -> Figure:
    kinds = list(dict.fromkeys(row.damage for row in rows))
    # In the order of the lines' starts, so that the legend reads like the figure.
    starts = sorted(rows, key=lambda row: (row.share, -row.precision))
    most = max(row.sets for row in rows)
    nodes = list(dict.fromkeys(row.node for row in starts if row.sets >= most / 2))
    figure = Picture(2 + 4 * len(kinds), 4.5)
    panels = figure.subplots(1, len(kinds), sharey=True, squeeze=False)[0]
    for axes, kind in zip(map(_plain, panels), kinds, strict=True):
        for node, colour, marker in zip(nodes, cycle(_COLOURS), cycle("os^DvPX*")):
            line = [row for row in rows if (row.damage, row.node) == (kind, node)]
            x, y = [row.share for row in line], [row.precision for row in line]
            axes.plot(x, y, color=colour, marker=marker, markersize=5, linewidth=1.2)
        axes.set_xlabel(_DAMAGE_LABELS[kind])
    panels[0].set(ylim=(0, None), ylabel=f"{PRECISION}: mean")
    panels[0].yaxis.set_major_formatter(_percent)
    title = "Nodes with half\nof the sets or more"
    legend = figure.legend(
        panels[0].lines, nodes, loc="outside right upper", frameon=False, title=title
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _plain(axes: Axes) -> Axes:
    plain(axes).xaxis.set_major_formatter(_percent)
    return axes


def _percent(share: float, _tick: float) -> str:
    return f"{100 * share:g}%"
