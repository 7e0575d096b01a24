"""Short ways to run a cell and read what came of it."""

PATIENCE = 60


def run(child, source, seconds=PATIENCE):
    return child.run_cell(source, "cell", seconds)


def printed(cell, stream="stdout"):
    return "".join(output["text"] for output in cell.outputs if output.get("name") == stream)


def succeed(child, source):
    """Run a cell that must work, and return what it printed."""
    cell = run(child, source)
    assert (cell.failure, cell.ending) == (None, "finished"), (source, cell)
    return printed(cell).strip()
