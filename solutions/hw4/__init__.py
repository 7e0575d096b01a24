from autograder.declaring import Assignment
from solutions import penguins
from solutions.conventions import paragraphs

ASSIGNMENT = Assignment(
    title="Homework 4: Three species, two classifiers",
    introduction=paragraphs(
        """
        Adelie, Chinstrap or Gentoo? The length and the depth of a bill almost settle it. You will name the
        species in two ways: by learning the boundaries between them, and by learning what each one looks like
        and applying Bayes' rule.

        `X` is (N, D), one example a row. The K classes are numbered from 0, and `y` is an integer array of
        shape (N,), in which a class may be absent. No function adds an intercept unless it says so. Each
        exercise states its own model, so read it even if it looks like the last.
        """,
        penguins.CREDIT,
    ),
    setup=paragraphs(
        penguins.READ,
        """
        species_names, species = np.unique(penguins["species"], return_inverse=True)
        bills = np.column_stack([standardised("bill_length_mm"), standardised("bill_depth_mm")])
        design = np.column_stack([np.ones(len(bills)), bills])
        # Weights that fit well: a row for each column of `design`, and a column for each species.
        fitted = np.array([[0.0, 0.58, -0.67], [0.0, 4.26, 5.18], [0.0, -1.51, -5.66]])
        """,
        gap=2,
    ),
    files=[penguins.FILE],
)
