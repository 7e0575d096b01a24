from typing import Any

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import softmax
from solutions.conventions import lines, listed
from solutions.hw4._model import Model

FORMS = [
    Model(),
    Model("biases"),
    Model("temperature"),
    Model(pinned=True),
    Model("temperature", pinned=True),
]

LARGEST = "logits.max(axis=1, keepdims=True)"
TOTAL = "odds.sum(axis=1, keepdims=True)"


def without_labels(case: tuple[Any, ...]) -> tuple[Any, ...]:
    return case[:2] + case[3:]


def declare(form: Model) -> CodeExercise:
    sizes = [(6, 2, 3), (4, 4, 4), (2, 3, 5), (5, 1, 2), (1, 2, 3)]
    return CodeExercise(
        id="softmax_probs",
        position=10,
        title="From logits to probabilities",
        section="the-softmax",
        statement=f"""
            With three species, one score is not enough. Each gets its own, and the softmax shares the
            probability among them.

            Return the probability of each class for each row $x$ of `X`. {form.words} The result must be
            finite and right for logits as large as $\\pm 1000$.
        """,
        parameters=listed("W, X", form.extra),
        returns="Return the probabilities, of shape (N, K).",
        solution=lines(form.code, "odds = np.exp(shifted)", f"return odds / {TOTAL}"),
        reference=lambda *arguments: softmax.probabilities(*form.plain(*arguments)),
        groups=[
            Group(
                "moderate logits", 2, lambda rng: [without_labels(form.case(rng, *size)) for size in sizes]
            ),
            Group(
                "large logits",
                1,
                lambda rng: [without_labels(form.confident(rng, largest)) for largest in (60, 1000)],
                extreme=True,
                hint="Which shift of a row's logits keeps its probabilities, and leaves no logit above 0?",
            ),
        ],
        mistakes=[
            Mistake(
                "overflows",
                "exp(710) is infinite in float64. What can you do to all the logits of one row without "
                "changing its probabilities?",
                {f" - {LARGEST}": ""},
            ),
            Mistake(
                "one_shift_for_all_rows",
                "A shift that suits one row makes all of another row round to 0. Must the rows share it?",
                {LARGEST: "logits.max()"},
            ),
            Mistake(
                "normalised_over_examples",
                "Your columns sum to 1. Which axis runs over the classes?",
                {"axis=1": "axis=0"},
            ),
            Mistake(
                "summed_over_examples",
                "You shift each row, and then divide by the sums of the columns. Which should sum to 1?",
                {TOTAL: "odds.sum(axis=0)"},
            ),
            Mistake(
                "shifted_by_column",
                "You shift each class by a different amount, and that does not cancel. Check the axis.",
                {LARGEST: "logits.max(axis=0)"},
            ),
            Mistake(
                "normalised_over_everything",
                "Your whole matrix sums to 1. How many distributions should it hold?",
                {LARGEST: "logits.max()", TOTAL: "odds.sum()"},
            ),
            Mistake(
                "rows_share_one_total",
                "You shift each row, and then divide by the sum of the whole matrix. Which should sum to 1?",
                {TOTAL: "odds.sum()"},
            ),
            Mistake(
                "not_normalised",
                "The largest entry in each of your rows is 1. What should a row add up to?",
                {f" / {TOTAL}": ""},
            ),
            Mistake(
                "sigmoid_for_each_class",
                "You treat each class as a yes-or-no question of its own, so your rows do not sum to 1.",
                {f"odds / {TOTAL}": "1 / (1 + np.exp(-logits))"},
            ),
            *form.mistakes,
            Mistake(
                "sums_not_lined_up",
                "Your row sums line up with the columns. Which shape has a sum without `keepdims`?",
                {TOTAL: "odds.sum(axis=1)"},
            ),
            Mistake(
                "exponential_left_out",
                "You share out the logits themselves, which can be negative. What makes them positive?",
                {"np.exp(shifted)": "logits"},
            ),
            Mistake(
                "logits_negated",
                "Your most probable class has the smallest logit. Check the sign in the exponent.",
                {"shifted = ": "logits = -logits\nshifted = "},
            ),
            Mistake(
                "shifted_in_numerator_only",
                "You shift the logits above the line and not below it, so your rows do not sum to 1.",
                {TOTAL: "np.exp(logits).sum(axis=1, keepdims=True)"},
            ),
            Mistake(
                "sigmoids_normalised",
                "You share out sigmoids of the logits. Which function makes a softmax's odds?",
                {"np.exp(shifted)": "1 / (1 + np.exp(-logits))"},
            ),
            Mistake(
                "divided_by_largest",
                "You divide the logits by their largest, which changes the answer. What would cancel?",
                {f"- {LARGEST}": f"/ {LARGEST}"},
            ),
            Mistake(
                "odds_returned",
                "These are the exponentials of the logits. What should a row add up to?",
                {f"odds / {TOTAL}": "np.exp(logits)"},
            ),
        ],
        application_intro="The three birds about which the classifier is least sure.",
        application=f"""
            chances = np.asarray(softmax_probs({form.example_weights}, design{form.example_extra}))
            print(species_names)
            for bird in np.argsort(chances.max(axis=1))[:3]:
                print(chances[bird].round(2), "and it is", penguins["species"][bird])
        """,
    )
