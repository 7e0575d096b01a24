from autograder.declaring import Assignment
from solutions import penguins
from solutions.conventions import paragraphs

ASSIGNMENT = Assignment(
    title="Homework 3: Male or female?",
    introduction=paragraphs(
        """
        Male and female penguins look alike, and a sure answer takes a blood test. You will build a classifier
        that needs only callipers and scales, one piece at a time, and then ask how sure it should be.

        `X` is (N, D), one example a row, `y` is (N,) and `w` is (D,). No function adds an intercept: where we
        want one, `X` has a column of ones. Logarithms are natural, and $\\sigma(a) = 1 / (1 + e^{-a})$. Each
        exercise states its own model, so read it even if it looks like the last.
        """,
        penguins.CREDIT,
    ),
    setup=paragraphs(
        penguins.READ,
        """
        is_male = (penguins["sex"] == "male").astype(int)
        depth, mass = standardised("bill_depth_mm"), standardised("body_mass_g")
        design = np.column_stack([np.ones_like(depth), depth, mass])
        fitted = np.array([0.166, 3.632, 3.865])  # you will find these weights yourself below
        """,
        gap=2,
    ),
    files=[penguins.FILE],
)
