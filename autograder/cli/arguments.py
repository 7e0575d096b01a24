"""The `course` command. Each subcommand imports what it needs, so that --help answers at once."""

import sys
from pathlib import Path
from typing import IO, Any

import click

from autograder.errors import CourseError, UsageError
from autograder.startup import hasten

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_ROSTER = click.option(
    "--roster", type=_FILE, help="The LMS's own gradebook export, or a plain list, as CSV or .xlsx."
)


class _Command(click.Command):
    def invoke(self, context: click.Context) -> Any:
        from autograder.sandbox.results import SandboxError

        try:
            return super().invoke(context)
        except UsageError as error:
            raise click.UsageError(str(error), context) from error
        except BrokenPipeError:
            raise
        except (CourseError, SandboxError, OSError) as error:
            raise click.ClickException(str(error)) from error


class _Group(click.Group):
    command_class = _Command

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)  # in the order of a course's life


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="probabilistic-course")
def main() -> None:
    """Run a course: its book, its assignments and their grading.

    Start with `course demo`. The commands after `new` run in a course folder.
    """
    hasten()


@main.command()
@click.argument("folder", metavar="[DIR]", type=_FOLDER, default="demo")
def demo(folder: Path) -> None:
    """The whole life of a course, on a simulated class."""
    from autograder.cli.demo.story import run_demo

    run_demo(folder)


@main.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
def new(folder: Path) -> None:
    """Make a course folder of your own."""
    from autograder.course.template import new_course

    new_course(folder)
    click.echo(f"Made {folder}. In it, edit course.toml, then run `course generate --edition NAME`.")


@main.command()
@click.argument("assignment", metavar="[HW]", required=False)
@click.option("--edition", metavar="NAME", help="Such as spring-2027. It changes the mathematics.")
@click.option("--per-student", is_flag=True, help="Give each student a variant of their own.")
@click.option("--roster", type=_FILE, help="With --per-student: write a notebook and a key for each student.")
def generate(assignment: str | None, edition: str | None, per_student: bool, roster: Path | None) -> None:
    """Make the notebooks and bundles from solutions/."""
    from autograder.cli import commands
    from autograder.course.folder import Course
    from autograder.course.settings import check_edition
    from autograder.release.generate import generate

    try:
        edition = None if edition is None else check_edition(edition.strip())
    except ValueError as error:
        raise UsageError(str(error)) from None
    course = Course()
    has_variants = not edition and course.settings.is_per_student(assignment or "")
    if roster and not (per_student or has_variants):
        raise UsageError("--roster is for writing each student's own notebook, so it needs --per-student.")
    names = generate(course, assignment, edition, per_student, commands.people_on(roster) if roster else [])
    commands.warn_of_answers_in_the_book(course, names)
    commands.warn_of_local_book(course)


@main.command("try")
@click.argument("assignment", metavar="HW")
@click.argument("exercise")
@click.argument("answer", metavar="FILE", type=click.File(encoding="utf-8-sig", errors="replace"))
@click.option("--form", metavar="NAME", help="[default: the edition's]")
def try_answer(assignment: str, exercise: str, answer: IO[str], form: str | None) -> None:
    """Show the feedback that an answer of your own would get.

    FILE holds the answer's cell; - reads standard input. It runs with all of your rights.
    """
    from autograder.course.folder import Course
    from autograder.release.trying import feedback_on

    click.echo("\n".join(feedback_on(Course(), assignment, exercise, answer.read(), form)))


@main.command()
@click.option("--serve", is_flag=True, help="Then preview it on this machine.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="For --serve.")
def book(serve: bool, port: int) -> None:
    """Build the site, in book/_build/html."""
    from autograder import site
    from autograder.cli import commands
    from autograder.course.folder import Course

    course = Course()
    html = commands.book(course)
    commands.warn_of_local_book(course)
    click.echo(f"The site is in {html}.")
    if serve:
        site.serve_site(html, port)


@main.command()
@click.argument("assignment", metavar="HW")
@click.argument("download", metavar="PATH", type=click.Path(exists=True, path_type=Path))
@_ROSTER
def collect(assignment: str, download: Path, roster: Path | None) -> None:
    """Put an LMS download, or a folder, into submitted/."""
    from autograder.cli import commands
    from autograder.course.folder import Course

    commands.collect(Course(), assignment, download, roster)


@main.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["-h", "--help", "--help-all"]}
)
@click.argument("words", metavar="HW [--Class.trait=VALUE]...", nargs=-1, type=click.UNPROCESSED)
@click.option("--jobs", type=click.IntRange(1), help="How many at once. [default: cores + 1]")
@click.option("--force", "-f", is_flag=True, help="Grade what is up to date too.")
@click.option("--student", metavar="ID", help="Only this student; a pattern works too.")
@click.option("--notebook", metavar="NAME", help="Only this notebook; a pattern works too.")
@click.option("--db", metavar="URL", help="Another gradebook.")
@click.option("--course", metavar="ID", help="nbgrader's course id.")
@click.option("--no-execute", is_flag=True, help="Mark the saved outputs of an ordinary nbgrader course.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with all of your rights.")
@click.option("--assignment", hidden=True)
@click.option("--course-dir", hidden=True)
@click.option("--log-level", hidden=True)
@click.option("--config", hidden=True)
@click.option("--create", is_flag=True, hidden=True)
@click.option("--debug", is_flag=True, hidden=True)
@click.option("--quiet", is_flag=True, hidden=True)
def grade(
    words: tuple[str, ...], jobs: int | None, scheduler: str | None, no_sandbox: bool, **autograde: Any
) -> None:
    """Mark the submissions and write feedback.

    This also works in an ordinary nbgrader course, in place of `nbgrader autograde`.
    """
    from autograder.grading.command import grade

    options = [word for word in words if word.startswith("-")]
    for option in options:
        if "." not in option.partition("=")[0]:
            raise click.NoSuchOption(option.partition("=")[0])
        if "=" not in option:
            raise UsageError(f"Write {option}=VALUE.")
    if len(names := [word for word in words if word not in options]) > 1:
        raise UsageError(f"Name one assignment, not {len(names)}.")
    if jobs and scheduler:
        raise UsageError("--jobs is for this machine. With --scheduler, the workers' threads set the pace.")
    for name, value in autograde.items():
        if value:
            options.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
    grade(names[0] if names else None, options, jobs=jobs, scheduler=scheduler, confined=not no_sandbox)


@main.command()
@click.argument("assignment", metavar="HW")
@click.option(
    "--marker", metavar="NAME", help="Recorded with each mark. [default: your login, or the sheet's name]"
)
@click.option("--sheet", type=_NEW_FILE, help="Write the answers that need a person to this CSV file.")
@click.option(
    "--from", "marks", type=_FILE, help="Take marks from a sheet: student, exercise, score, comment."
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def mark(
    assignment: str, marker: str | None, sheet: Path | None, marks: Path | None, port: int, no_browser: bool
) -> None:
    """Mark by hand, on a local page or through a sheet."""
    from autograder.cli import hand_marking
    from autograder.course.folder import Course

    if sheet and marks:
        raise UsageError("--sheet sends answers out, and --from takes marks back. Give one of them.")
    if sheet and sheet.suffix.lower() == ".xlsx":
        raise UsageError("The sheet is written as CSV, which Excel opens. Give a name that ends in .csv.")
    if sheet:
        hand_marking.send_sheet(Course(), assignment, sheet)
    elif marks:
        hand_marking.take_sheet(Course(), assignment, marks, marker)
    else:
        hand_marking.on_the_page(Course(), assignment, marker, port, sys.stdout.isatty() and not no_browser)


@main.command()
@click.argument("assignment", metavar="HW")
@click.option("--student", "students", metavar="ID", multiple=True, help="Only this student's.")
def feedback(assignment: str, students: tuple[str, ...]) -> None:
    """Write the feedback pages again, after another tool has changed marks."""
    from autograder.cli import commands
    from autograder.course.folder import Course

    click.echo(
        f"Feedback pages brought up to date: {commands.feedback(Course(), assignment, students)}.", err=True
    )


@main.command()
@click.argument("assignment", metavar="HW")
def report(assignment: str) -> None:
    """Write the class report."""
    from autograder.cli import commands
    from autograder.course.folder import Course

    click.echo(commands.report(Course(), assignment))


@main.command()
@click.argument("assignment", metavar="[HW]", required=False)
@click.option(
    "--to", required=True, type=click.Choice(["csv", "json", "canvas", "moodle", "blackboard"], False)
)
@_ROSTER
@click.option("--column", metavar="NAME", help="The assignment's column in the LMS's file.")
@click.option("-o", "--output", type=_NEW_FILE, help="[default: standard output]")
@click.option("--feedback", type=_NEW_FILE, metavar="ZIP", help="Also pack the feedback pages for the LMS.")
def export(
    assignment: str | None,
    to: str,
    roster: Path | None,
    column: str | None,
    output: Path | None,
    feedback: Path | None,
) -> None:
    """Export the marks, or fill in the LMS's own file.

    With no HW, `--to csv` gives the whole term's table.
    """
    from autograder.cli import commands
    from autograder.course.folder import Course
    from autograder.files import write_atomically

    if output and output.suffix.lower() == ".xlsx":
        raise UsageError("An LMS takes marks as text, not as .xlsx. Give -o a name that ends in .csv.")
    if assignment:
        content = commands.export(Course(), assignment, to, roster, column, feedback)
    elif to != "csv" or roster or column or feedback:
        raise UsageError("Name an assignment. The term's table takes only `--to csv` and `-o`.")
    else:
        content = commands.export_term(Course())
    if output is None or str(output) == "-":
        sys.stdout.buffer.write(content)
    elif output.exists() and not output.is_file():
        output.write_bytes(content)  # a device or a pipe must not be replaced
    else:
        write_atomically(output, content)


@main.command()
def doctor() -> None:
    """Say what this machine enforces on students' code."""
    from autograder.sandbox.host.doctor import report

    for finding in report():
        click.echo(f"{'yes' if finding.enforced else 'NO ':<4}{finding.what}")
        if finding.advice:
            click.echo(f"    {finding.advice}")
