from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import metrics
from solutions.conventions import lines, listed
from solutions.inputs import Array, Generator, vector


class Form(NamedTuple):
    words: str = ""
    extra: str = ""  # a third parameter
    line: str = ""  # turns the arguments into plain outputs and predictions
    plain: Callable[..., tuple[Array, Array]] = lambda y, y_hat: (y, y_hat)
    draw: Callable[[Generator, int], Any] = vector
    example: str = ""


FORMS = [
    Form(),
    Form(
        "Measure on a log scale: compare the natural logarithms of `y` and of `y_hat`, which are positive.",
        line="y, y_hat = np.log(y), np.log(y_hat)",
        plain=lambda y, y_hat: (np.log(y), np.log(y_hat)),
    ),
    Form(
        "Row $n$ stands for `counts[n]` identical examples, and all three scores count every one of them.",
        "counts",
        "y, y_hat = np.repeat(y, counts), np.repeat(y_hat, counts)",
        lambda y, y_hat, counts: (np.repeat(y, counts), np.repeat(y_hat, counts)),
        lambda rng, N: 1 + rng.permutation(N) % 4,
        "np.ones(len(actual), dtype=int)",
    ),
    Form(
        "Score only the examples at which the boolean array `held_out` is true, as if there were no others.",
        "held_out",
        "y, y_hat = y[held_out], y_hat[held_out]",
        lambda y, y_hat, held_out: (np.compress(held_out, y), np.compress(held_out, y_hat)),
        lambda rng, N: rng.permutation(N) >= N // 3,
        "np.ones(len(actual), dtype=bool)",
    ),
    Form(
        "Measure per unit of size: first divide each output and its prediction by `sizes[n]`.",
        "sizes",
        "y, y_hat = y / sizes, y_hat / sizes",
        lambda y, y_hat, sizes: (y / sizes, y_hat / sizes),
        lambda rng, N: rng.uniform(1.5, 2.5, N),
        "np.ones(len(actual))",
    ),
]


def declare(form: Form) -> CodeExercise:
    def reference(*arguments: Any) -> list[float]:
        return [score(*form.plain(*arguments)) for score in (metrics.rss, metrics.rmse, metrics.r2)]

    def case(rng: Generator, N: int, bias: float) -> tuple[Any, ...]:
        y = rng.uniform(3, 9, N)
        return y, y + bias + 0.5 * vector(rng, N), *([form.draw(rng, N)] if form.extra else [])

    return CodeExercise(
        id="regression_metrics",
        position=70,
        title="How good is the line?",
        section="regression-metrics",
        statement=f"""
            An NLL means little to a biologist. "Typically wrong by 400 grams" does.

            Return the residual sum of squares, the root mean squared error and $R^2$ of the predictions
            `y_hat` for the outputs `y`. {form.words}
        """,
        parameters=listed("y, y_hat", form.extra),
        returns="Return (rss, rmse, r2), three floats.",
        results=["rss", "rmse", "r2"],
        solution=lines(
            form.line,
            """
            rss = np.sum((y - y_hat) ** 2)
            tss = np.sum((y - y.mean()) ** 2)
            return rss, np.sqrt(rss / len(y)), 1 - rss / tss
            """,
        ),
        reference=reference,
        groups=[
            Group("good predictions", 2.25, lambda rng: [case(rng, N, 0.3) for N in (6, 11, 20)]),
            Group(
                "predictions worse than the mean",
                0.75,
                lambda rng: [case(rng, N, 9.0) for N in (4, 9)],
                hint="Despite its name, R² can be negative. When?",
            ),
        ],
        mistakes=[
            Mistake(
                "root_left_out",
                "Your `rmse` is in the units of y squared. What does the R stand for?",
                {"np.sqrt(rss / len(y))": "rss / len(y)"},
            ),
            Mistake(
                "mean_left_out",
                "Your `rmse` grows with the number of examples. What does the M stand for?",
                {"np.sqrt(rss / len(y))": "np.sqrt(rss)"},
            ),
            Mistake(
                "root_before_mean",
                "Your `rmse` shrinks as examples are added. Which comes first, the mean or the root?",
                {"np.sqrt(rss / len(y))": "np.sqrt(rss) / len(y)"},
            ),
            Mistake(
                "one_example_fewer",
                "Your `rmse` averages over one example too few. This is a plain mean, with no correction.",
                {"/ len(y)": "/ (len(y) - 1)"},
            ),
            Mistake(
                "total_not_centred",
                "Your `r2` compares the model with always predicting 0. Which constant is the fair rival?",
                {"(y - y.mean())": "y"},
            ),
            Mistake(
                "spread_of_predictions",
                "Your `r2` measures against the spread of the predictions. Whose spread is to be explained?",
                {"(y - y.mean())": "(y_hat - y_hat.mean())"},
            ),
            Mistake(
                "centred_on_predictions",
                "The rival in your `r2` is the mean of the predictions. It should not depend on the model.",
                {"y.mean()": "y_hat.mean()"},
            ),
            Mistake(
                "squared_correlation",
                "Your `r2` is a squared correlation, which misses predictions that are all too high.",
                {"1 - rss / tss": "np.corrcoef(y, y_hat)[0, 1] ** 2"},
            ),
            Mistake(
                "explained_over_total",
                "Your formula for `r2` holds only for a least-squares fit on its own training data. Use the "
                "residuals.",
                {"1 - rss / tss": "np.sum((y_hat - y.mean()) ** 2) / tss"},
            ),
            Mistake(
                "sum_over_mean",
                "Your `r2` divides a sum by a mean. The two must count the examples alike.",
                {"tss = np.sum": "tss = np.mean"},
            ),
            Mistake(
                "absolute_error",
                "Your `rmse` is the mean absolute error. Which comes first, the mean or the root?",
                {"np.sqrt(rss / len(y))": "np.abs(y - y_hat).mean()"},
            ),
            Mistake(
                "sample_variance",
                "One part of your `r2` divides by N, and the other by N − 1. Count the examples alike.",
                {"rss / tss": "rss / tss * (1 - 1 / len(y))"},
            ),
            Mistake(
                "mean_over_sum",
                "Your `r2` divides a mean by a sum. The two must count the examples alike.",
                {"rss / tss": "rss / len(y) / tss"},
            ),
            Mistake(
                "residuals_centred",
                "Your `r2` uses the residuals' variance, which forgives predictions that are all too high.",
                {"rss / tss": "np.var(y - y_hat) / np.var(y)"},
            ),
            Mistake(
                "ratio_upside_down",
                "Your `r2` falls as the fit improves. Which sum is the yardstick?",
                {"rss / tss": "tss / rss"},
            ),
            Mistake(
                "squared_after_summing",
                "Your errors cancel before you square them. In which order should those steps come?",
                {"np.sum((y - y_hat) ** 2)": "np.sum(y - y_hat) ** 2"},
            ),
            Mistake(
                "residuals_not_squared",
                "Your `rss` adds up the sizes of the errors. What does the last S stand for?",
                {"(y - y_hat) ** 2": "np.abs(y - y_hat)"},
            ),
        ],
        application_intro="This line was fitted to the birds of 2007 and 2008. How does it do in 2009?",
        application=f"""
            is_new = penguins["year"] == "2009"
            for name, birds in (("2007 and 2008", ~is_new), ("2009", is_new)):
                actual, predicted = mass[birds], design[birds] @ [4.253, 0.684]
                scores = regression_metrics({listed("actual, predicted", form.example)})
                print(f"{{name}}: RMSE {{scores[1]:.3f}}, R² {{scores[2]:.3f}}")
        """,
    )
