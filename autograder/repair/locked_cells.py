"""What a test or a locked cell gets: its released text. What a student added moves to a cell of their own."""

import ast
import builtins
from dataclasses import replace

from autograder.notebooks import sources
from autograder.repair.places import Cell, Place, cells_at, swapped


def settle_locked(place: Place, cells: list[Cell], places: list[Place], repairs: list[str]) -> list[Cell]:
    """The cells, with at most one claim on `place`."""
    found = cells_at(place, cells)
    label = f"The {place.role} cell {place.grade_id}"
    if not found:
        repairs.append(f"{label} was missing, and was put back.")
        return cells
    swaps: dict[Cell, list[Cell]] = {cell: [] for cell in found}
    if unchanged := [cell for cell in found if sources.layout(cell.source) == sources.layout(place.source)]:
        if len(found) > 1:
            repairs.append(f"{label} had been copied. It counts once.")
        # A copy that was edited is one that the student went on to use as their own.
        swaps |= {cell: [replace(cell, place=None)] for cell in found if cell not in unchanged}
        return swapped(cells, swaps | {unchanged[0]: [replace(unchanged[0], source=place.source)]})
    restored = [replace(found[0], source=place.source)]
    edited = "\n".join(cell.code if place.is_code else cell.source for cell in found)
    if added := _additions(edited, place, places):
        pictures = {"attachments": found[0].saved.get("attachments", {})}
        # A test needs the additions before it runs; additions to a set-up cell build on it.
        restored.insert(
            0 if place.role == "test" else 1, Cell(place.released["cell_type"], added, saved=pictures)
        )
    kept = " What you added to it was kept in a cell of its own." if added else ""
    # Prose also differs when the instructor has mended its wording or points since.
    if added or place.is_code:
        repairs.append(f"{label} had been changed, and was restored.{kept}")
    return swapped(cells, swaps | {found[0]: restored})


def _additions(edited: str, place: Place, places: list[Place]) -> str:
    if not place.is_code:
        before, found, after = edited.partition(place.source.strip())
        return (before + after).strip() if found else ""
    extra = "\n".join(line for line in edited.splitlines() if line.strip() not in sources.lines(place.source))
    magics = [other.magic for other in places if other.magic]
    if any(magic in extra for magic in magics):
        return extra  # an answer, typed in the wrong cell
    given = sources.names_bound(place.source)
    protected = given.union(
        set(dir(builtins)) & sources.names_read(place.source),
        *(sources.names_bound(other.source) for other in places if other.role == "locked" and other.is_code),
    )
    not_yet_bound = given if place.role == "test" else frozenset()
    released = {sources.squeezed(text) for text in sources.statements(place.source)}
    kept = []
    for text in sources.statements(edited):
        tree = sources.parse(text)
        if tree and sources.squeezed(text) not in released:
            for node in tree.body:
                alone = text.strip("\n") if len(tree.body) == 1 else ast.get_source_segment(text, node) or ""
                kept.append(_addition(node, alone, protected, not_yet_bound))
    return "\n".join(filter(None, kept)) or (extra if magics and sources.is_latex(extra) else "")


def _addition(node: ast.stmt, text: str, protected: frozenset[str], not_yet_bound: frozenset[str]) -> str:
    """The part of a statement that brings in new names and changes nothing that was given."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        node.names = [alias for alias in node.names if (alias.asname or alias.name) not in protected]
        return ast.unparse(node) if node.names else ""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return "" if node.name in protected else text
    if isinstance(node, ast.Expr):
        code = sources.without_comments(text).lstrip()
        return text if code.startswith(("sys.path.append(", "sys.path.insert(")) else ""
    is_optional_import = isinstance(node, ast.Try) and isinstance(node.body[0], ast.Import | ast.ImportFrom)
    changes_an_object = any(
        isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store)
        for part in ast.walk(node)
    )
    clashes = sources.names_bound(text) & protected or sources.names_read(text) & not_yet_bound
    is_new = (is_optional_import or isinstance(node, ast.Assign | ast.AnnAssign)) and not clashes
    return text if is_new and not changes_an_object else ""
