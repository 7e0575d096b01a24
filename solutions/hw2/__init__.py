from autograder.declaring import Assignment
from lecture_lib import datasets, gaussian, linear
from solutions import penguins
from solutions.conventions import paragraphs

NOISE_PRECISION = 6.25  # a standard deviation of 0.4 kg
PRIOR_PRECISION = 0.04  # and of 5 kg
WEIGHED = [0, 20, 45, 70, 94, 120]


def _posterior_as_numbers() -> str:
    """Later exercises start from these, so that they wait for no earlier one and give none away."""
    birds = datasets.penguins()
    flipper = (birds.flipper_length_mm - birds.flipper_length_mm.mean()) / birds.flipper_length_mm.std()
    design, mass = [[1.0, flipper[bird]] for bird in WEIGHED], birds.body_mass_g[WEIGHED] / 1000
    belief = linear.posterior(design, mass, NOISE_PRECISION, gaussian.isotropic(2, PRIOR_PRECISION))
    return f"""
        # What the six birds say about the intercept and the slope. You will compute it yourself below.
        belief_mean = np.array({belief.mean.round(4).tolist()})
        belief_cov = np.array({belief.cov.round(4).tolist()})
    """


ASSIGNMENT = Assignment(
    title="Homework 2: How sure can six penguins make you?",
    introduction=paragraphs(
        """
        A flipper is quick to measure, but weighing a penguin means catching it in a bag. Your team has
        weighed six birds, all of them small, and must estimate the mass of all the others. You will fit a
        line, say how far it can be trusted, and choose which bird to weigh next.

        `X` is (N, D), one example a row, and `y` is (N,). No function adds an intercept: where we want one,
        `X` has a column of ones.
        """,
        penguins.CREDIT,
    ),
    setup=paragraphs(
        penguins.READ,
        f"""
        flipper = standardised("flipper_length_mm")
        mass = penguins["body_mass_g"].astype(float) / 1000  # kg
        design = np.column_stack([np.ones_like(flipper), flipper])
        weighed = {WEIGHED}
        """,
        _posterior_as_numbers(),
        gap=2,
    ),
    files=[penguins.FILE],
)
