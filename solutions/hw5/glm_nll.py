from autograder.declaring import CodeExercise, Mistake
from solutions.hw5._cases import SCORE_NEGATED, groups
from solutions.hw5._likelihood import Likelihood
from solutions.hw5._likelihoods import LIKELIHOODS

FORMS = LIKELIHOODS

APPLICATION = """
import matplotlib.pyplot as plt

_, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
left.plot(inputs, outputs, ".", alpha=0.3)
left.set(title="the data", **axis_labels)
intercepts, slopes = np.linspace({0:.2f}, {1:.2f}, 21), np.linspace({2:.2f}, {3:.2f}, 21)
losses = np.array(
    [[glm_nll(np.array([one, other]), design, outputs, *known) for one in intercepts] for other in slopes]
).reshape(21, 21)
right.clabel(right.contour(intercepts, slopes, losses - losses.min(), [1, 3, 6, 10]))
right.set(title="your NLL, above its lowest value", xlabel="intercept", ylabel="slope")
plt.show()
print(f"The lowest NLL on this grid is {{losses.min():.1f}} nats.")
"""


def declare(model: Likelihood) -> CodeExercise:
    def summing(term: str) -> str:
        return model.body(f"losses = {term}", "return np.sum(losses)")

    slip = model.loss_slip
    mistakes = [
        Mistake(slip.name, slip.hint, body=summing(model.with_constant(slip.wrong).code)),
        Mistake(
            "log_likelihood",
            "This is the log-likelihood. Should a better fit raise a loss, or lower it?",
            {"return ": "return -"},
        ),
        Mistake("averaged", "This is the mean over the examples. The NLL is a sum.", {"np.sum": "np.mean"}),
        Mistake(
            "logarithm_left_out",
            "You add the probabilities themselves. What turned their product into a sum?",
            {"np.sum(losses)": "-np.sum(np.exp(-losses))"},
        ),
        Mistake(
            "outputs_broadcast",
            "You pair every output with every score. Which shape has a column times a flat vector?",
            first="y = y[:, None]",
        ),
        SCORE_NEGATED,
    ]
    if model.constant:
        hint = "The terms that depend on `w` are right. To compare models you need the others too."
        mistakes.append(Mistake("constants_dropped", hint, body=summing(model.loss.code)))
        hint = "The terms that depend on `w` are right, and the others have the wrong sign."
        flipped = f"{model.loss.code} - (0 {model.constant.code})"
        mistakes.append(Mistake("constants_negated", hint, body=summing(flipped)))
    centre, spreads = model.fit_to_the_data
    window = [
        edge
        for at, spread in zip(centre, spreads, strict=True)
        for edge in (at - 4 * spread, at + 4 * spread)
    ]
    return CodeExercise(
        id="glm_nll",
        position=20,
        title="The loss in code",
        section="maximum-likelihood",
        statement=f"Return the {model.title} NLL that you derived, constants included: they let you compare "
        f"this model with another. {model.rest_words} {tools(model)}",
        parameters=f"w, X, y{model.rest}",
        returns="Return -log p(y | X, w), a float.",
        solution=summing(model.full_loss.code),
        reference=model.nll,
        groups=groups(model),
        mistakes=mistakes,
        application_intro="Your loss on the real data, for an intercept and one input. It has one valley.",
        application=APPLICATION.format(*window),
    )


def tools(model: Likelihood) -> str:
    """Names the special functions that NumPy lacks."""
    code = f"{model.link.value.code} {model.full_loss.code}"
    offers = {
        "gammaln": r"`gammaln`, which is $\log \Gamma$"
        + r", and $y! = \Gamma(y + 1)$" * ("!" in model.density),
        "ndtr": r"`ndtr`, which is $\Phi$",
        "binom": "`binom`",
        "expit": r"`expit`, which is $\sigma$",
    }
    found = [words for name, words in offers.items() if f"special.{name}" in code]
    return f"`scipy.special` has {' and '.join(found)}." if found else ""
