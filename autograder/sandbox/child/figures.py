"""Shows a figure after drawing it once, where Jupyter draws it up to three times. The picture is the same."""

import copy
import functools
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib import axis, collections, font_manager, legend, lines, offsetbox, patches, spines, text
from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

# These know their extent before they are drawn. Others, and subclasses, may work it out while they draw.
_MEASURABLE = {Figure, Axes, axis.XAxis, axis.YAxis, axis.XTick, axis.YTick, spines.Spine, text.Text}
_MEASURABLE |= {lines.Line2D, patches.Rectangle, patches.Polygon, patches.FancyBboxPatch, legend.Legend}
_MEASURABLE |= {collections.PathCollection, collections.LineCollection, collections.PolyCollection}
_MEASURABLE |= {getattr(collections, "FillBetweenPolyCollection", collections.PolyCollection)}  # from 3.10
_MEASURABLE |= {offsetbox.VPacker, offsetbox.HPacker, offsetbox.TextArea, offsetbox.DrawingArea}


def draw_only_once(shell: Any) -> None:
    # pyplot redraws the open figures after each cell. Put last, it finds them shown and closed.
    plt.uninstall_repl_displayhook()
    plt.install_repl_displayhook()
    shell.events.callbacks["post_execute"].insert(0, _redraw_if_it_matters)
    formatter = shell.display_formatter.formatters["image/png"]
    # Run lengths suit a plot: the file is about as small, and takes half the time.
    as_png = functools.partial(formatter.lookup_by_type(Figure), pil_kwargs={"compress_type": zlib.Z_RLE})

    def cropped(figure: Figure) -> Any:
        """To crop a figure, Matplotlib would draw it once more, only to measure it."""
        padding = mpl.rcParams["savefig.pad_inches"]
        if not (artists := _measurable_artists(figure)) or padding == "layout":
            return as_png(figure)
        with _laid_out_once(artists):
            extent = figure.get_tightbbox(RendererAgg(1, 1, figure.dpi))  # measuring needs no pixels
            return as_png(figure, bbox_inches=extent.padded(padding))

    formatter.for_type(Figure, cropped)


def close_fonts() -> None:
    """Matplotlib would close them in every fork."""
    if open_fonts := getattr(font_manager, "_get_font", None):
        open_fonts.cache_clear()


def _redraw_if_it_matters() -> None:
    """Each drawing moves a constrained layout a little, for one."""
    figures = (manager.canvas.figure for manager in Gcf.get_all_fig_managers())
    if plt.isinteractive() and not all(map(_measurable_artists, figures)):
        Gcf.draw_all()


def _measurable_artists(figure: Figure) -> list[Artist]:
    """All that is in the figure, or nothing if only drawing it would show its extent."""
    is_plain = (
        figure.axes
        and figure.get_layout_engine() is None
        and not figure.legends
        and all(type(axes) is Axes for axes in figure.axes)
        and all(axes.get_aspect() == "auto" and axes.get_box_aspect() is None for axes in figure.axes)
    )
    if not is_plain:
        return []
    for axes in figure.axes:
        _add_ticks(axes.xaxis)
        _add_ticks(axes.yaxis)
    artists = figure.findobj()
    return artists if all(type(one) in _MEASURABLE and not _fills_its_box(one) for one in artists) else []


def _add_ticks(along: axis.Axis) -> None:
    """Matplotlib would build each from nothing, which is a fifth of a plot's time. New ones are all alike."""
    ticks = along.majorTicks
    if (missing := len(along.get_majorticklocs()) - len(ticks)) > 1:
        new = along.get_major_ticks(len(ticks) + 1)[-1]
        ticks.extend(_twin(new, ticks[0]) for _ in range(missing - 1))


def _twin(artist: Any, sibling: Artist) -> Any:
    """A copy that shares with `artist` only what its sibling does too."""
    twin, theirs = object.__new__(type(artist)), vars(sibling)
    vars(twin).update(vars(artist))
    for name, part in vars(artist).items():
        if part is not theirs.get(name):
            vars(twin)[name] = _twin(part, theirs[name]) if isinstance(part, Artist) else copy.copy(part)
    return twin


@contextmanager
def _laid_out_once(artists: list[Artist]) -> Iterator[None]:
    """Measuring and drawing would choose each axis's ticks eight times, and set each label five times."""
    remembered: list[tuple[Artist, str, Callable[..., Any]]] = []
    for one in artists:
        if isinstance(one, axis.Axis) and (choose := getattr(one, "_update_ticks", None)):
            remembered.append((one, "_update_ticks", functools.cache(choose)))
        elif isinstance(one, text.Text) and not (one.get_wrap() or one.get_transform_rotates_text()):
            remembered.append((one, "_get_layout", _remembered_layout(one)))
    for artist, method, stand_in in remembered:
        vars(artist)[method] = stand_in
    try:
        yield
    finally:
        for artist, method, _ in remembered:
            vars(artist).pop(method, None)


def _remembered_layout(label: Any) -> Callable[[Any], Any]:
    """A label's shape does not depend on its place, but its words may be filled in while it is measured."""
    layouts = {}

    def layout(renderer: Any) -> Any:
        if (key := (label.get_text(), label.figure.dpi)) not in layouts:
            layouts[key] = type(label)._get_layout(label, renderer)
        return layouts[key]

    return layout


def _fills_its_box(artist: object) -> bool:
    """As a legend does with `mode="expand"`. It learns its width while it is drawn."""
    return isinstance(artist, offsetbox.PackerBase) and artist.mode == "expand"
