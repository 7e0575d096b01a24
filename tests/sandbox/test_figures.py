"""The warm shell saves Matplotlib some work. Its pictures must still be a real kernel's, pixel for pixel."""

import base64
import io

import pytest
from PIL import Image

from autograder.sandbox import Limits, Sandbox

SETUP = "import numpy as np, matplotlib.pyplot as plt\nx = np.linspace(1, 5, 20)\nplt.rc('figure', dpi=50)"
FIGURES = [
    "plt.hist(x * 1e7); plt.xlabel('a\\nb'); plt.title('above the offset'); plt.xticks(rotation=45)",
    "plt.semilogy(x, x**9, label='$x^9$'); plt.fill_between(x, 1, x); plt.legend(bbox_to_anchor=(1.4, 1))",
    "plt.plot(x * 1e9, label='a'); plt.legend(bbox_to_anchor=(0, 1.1, 1.3, 0.1), mode='expand')",
    "plt.scatter(x, x); plt.twinx().errorbar(x, -x, 1); plt.text(7, 1, 'outside', bbox={'pad': 20})",
    "_, (a, b) = plt.subplots(2, sharex=True); a.plot(x * 1e9); a.set_title('t', loc='left'); b.bar(x, x)\n"
    "plt.suptitle('all'); plt.tight_layout(); plt.show()",
    "plt.plot(x); plt.annotate('far', (1, 1), (30, 9), arrowprops={}); plt.axis('equal')",
    "plt.figure(layout='constrained'); plt.imshow(np.outer(x, x)); plt.colorbar()",
    "plt.figure().add_subplot(projection='3d').plot(x, x, x)",
    "plt.plot(x); plt.title('a long title that wraps ' * 6, wrap=True); plt.minorticks_on(); plt.grid()",
    "plt.bar(list('abc'), [1, 2, 3]); plt.xticks(rotation=60, ha='right'); plt.ylabel(r'$\\alpha$')",
    "plt.plot(np.datetime64('2020-01-01') + np.arange(20) * 9, x + 1e6); plt.gcf().autofmt_xdate()",
    # What was worked out for the first picture must not outlive it.
    "f, a = plt.subplots(); a.plot(x); a.set_title('t'); display(f, clear=True)\n"
    "a.set_xlim(0, 900); a.set_title('t', size=30)\n"
    "from IPython.display import clear_output; clear_output()",
    # Ticks are copied from one another, and each must still be its own.
    "f, a = plt.subplots(); a.plot(x); a.grid(); display(f)\n"
    "a.set_title(str([tick.label1.get_text() for tick in a.xaxis.get_major_ticks()]), size=6)\n"
    "a.get_xticklabels()[3].set(size=25, color='r'); a.get_ygridlines()[4].set(lw=5, marker='o')\n"
    "a.yaxis.majorTicks[3].tick1line.set_marker('x'); clear_output()",
    "a = plt.gca(); a.plot(x); a.tick_params(direction='in', right=True, labelrotation=30)\n"
    "a.xaxis.majorTicks[0].label1.set(bbox={'fc': 'r'}, color='b', y=-0.1); a.invert_yaxis()",
    "%config InlineBackend.print_figure_kwargs = {'bbox_inches': None}\nplt.plot(x)",
]


def _pixels(png):
    picture = Image.open(io.BytesIO(base64.b64decode(png)))
    return picture.size, picture.tobytes()


def _pictures(sandbox, kernel):
    with sandbox.child({}, Limits(), kernel=kernel) as child:
        child.run_cell(SETUP, "setup", 60)
        runs = [child.run_cell(source, "figure", 60) for source in FIGURES]
    shown = ([one["data"] for one in run.outputs if one["output_type"] == "display_data"] for run in runs)
    return {source: _pixels(data["image/png"]) for source, (data,) in zip(FIGURES, shown, strict=True)}


@pytest.fixture(scope="module")
def theirs(sandbox):
    return _pictures(sandbox, "python3")


@pytest.mark.parametrize("foreseen", [SETUP, ""], ids=["foreseen", "unforeseen"])
def test_the_pictures_are_those_of_a_real_kernel(theirs, foreseen):
    with Sandbox() as new:
        new.expect(foreseen)
        ours = _pictures(new, None)
    assert [source for source in FIGURES if ours[source] != theirs[source]] == []


def test_a_template_gains_matplotlib_once_it_is_expected():
    found = []
    with Sandbox() as new:
        for code in ("import numpy", SETUP):
            new.expect(code)
            with new.template([("first", "import sys")], {}, Limits()).child({}, ["first"]) as child:
                found.append(child.run_cell("'matplotlib' in sys.modules", "cell", 30).outputs[0]["data"])
    assert found == [{"text/plain": "False"}, {"text/plain": "True"}]
