# %% [markdown]
# ## A distribution at every input
# A discriminative model gives a whole distribution of outputs at each input. Here $p(y \mid x)$ is a Gaussian
# with the mean {{ centre }} and {{ noise }}. The weights `w` and `v` each hold two numbers, counted from 0.
#
# At each of the positive inputs `xs`, return the outputs that lie two standard deviations below and above the
# mean. About 95% of the outputs fall between them.

# %%
import numpy as np

from autograder.declaring import Forms, Mistake, Option, exercise
from solutions.inputs import Array, Case, Form, Generator

CENTRES = [
    Option("line", "$w_0 + w_1 x$"),
    Option("power_law", "$w_0 x^{w_1}$"),
    Option("saturating", "$w_0 x / (w_1 + x)$"),
]
NOISES = [
    Option("variance", "the variance $v_0 + v_1 x$"),
    Option("precision", "the precision $v_0 + v_1 x$"),
    Option("log_variance", "a variance whose logarithm is $v_0 - v_1 x$"),
    Option("relative", "a variance of $v_0$ plus $v_1$ times the square of that mean"),
]


APPLICATION = """
import matplotlib.pyplot as plt

grid = np.linspace(0.2, 5, 50)
for second in (0.4, 1.3):
    edges = np.array(conditional_band(grid, np.array([6.0, second]), np.array([0.3, 0.02])))
    plt.plot(grid, edges.mean(axis=0), label=f"w = (6, {second})")
    plt.fill_between(grid, *edges.reshape(2, -1), alpha=0.25)
plt.gca().set(xlabel="input x", ylabel="output y")
plt.legend()
plt.show()
"""


@exercise(
    position=50,
    section="discriminative-models",
    forms=Forms(centre=CENTRES, noise=NOISES),
    application=APPLICATION,
    application_intro="Your band under two settings of the weights. To learn is to choose among such bands.",
)
def conditional_band(xs: Array, w: Array, v: Array, form: Form) -> tuple[Array, Array]:
    """Return (lower, upper), each of the same shape as xs."""
    if form.centre == "line":
        mean = w[0] + w[1] * xs
    elif form.centre == "power_law":
        mean = w[0] * xs ** w[1]
    else:
        mean = w[0] * xs / (w[1] + xs)
    if form.noise == "variance":
        variance = v[0] + v[1] * xs
    elif form.noise == "precision":
        variance = 1 / (v[0] + v[1] * xs)
    elif form.noise == "log_variance":
        variance = np.exp(v[0] - v[1] * xs)
    else:
        variance = v[0] + v[1] * mean**2
    reach = 2 * np.sqrt(variance)
    lower, upper = mean - reach, mean + reach
    return lower, upper


@conditional_band.cases(points=2)
def any_weights(rng: Generator) -> list[Case]:
    return [(rng.uniform(0.5, 4, size), rng.uniform(1.3, 1.9, 2), rng.uniform(2, 3, 2)) for size in (6, 2, 1)]


conditional_band.mistakes(
    [
        Mistake(
            "variance_for_deviation",
            "Your edges are two variances from the mean. Which measure of width has the units of y?",
            {"np.sqrt(variance)": "variance"},
        ),
        Mistake(
            "one_deviation",
            "Your edges are one standard deviation from the mean.",
            {"2 * np.sqrt": "np.sqrt"},
        ),
        Mistake(
            "exact_quantile",
            "Your edges are 1.96 standard deviations from the mean. The question asks for two.",
            {"2 * np.sqrt": "1.96 * np.sqrt"},
        ),
        Mistake(
            "doubled_under_the_root",
            "You double the variance, and then take its root. Which of the two should be doubled?",
            {"2 * np.sqrt(variance)": "np.sqrt(2 * variance)"},
        ),
        Mistake(
            "spread_inverted",
            "Your band is wide where it should be narrow. Is a precision a variance?",
            {"np.sqrt(variance)": "np.sqrt(1 / variance)"},
        ),
        Mistake("weights_swapped", "Your `w[0]` and `w[1]` have changed places.", first="w = w[::-1]"),
        Mistake(
            "one_width",
            "Your band has the same width everywhere. Does this model's noise depend on the input?",
            {"reach = ": "variance = np.mean(variance)\nreach = "},
        ),
    ]
)
