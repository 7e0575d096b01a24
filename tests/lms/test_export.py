import csv
import io
import json
import re
import zipfile
from dataclasses import replace

import pytest

from autograder.checking.verdict import Verdict
from autograder.errors import CourseError
from autograder.gradebook.marks import Mark, Record
from autograder.lms.exporting import export
from autograder.lms.feedback_zip import pack_feedback
from tests.lms.samples import BLACKBOARD, CANVAS, MOODLE, rows, through_excel


def record(student, score, message="Why.", **fields):
    verdict = Verdict("review" if score is None else "partial", score, 10, message)
    marks = [Mark("fit", "The fit", verdict), Mark("plot", "The plot", Verdict("correct", 2, 2, ""))]
    return Record(student, "ps1", marks, **fields)


def exported(course, records, to, roster=None, column=None):
    return export(records, to, course.root, "ps1", roster and course.file("lms.csv", roster), column)


@pytest.mark.parametrize("ids", ["4101 4102 4103", "aquill aquill2 z_nunez", "0070011 0070012 0070013"])
def test_canvas_gets_its_own_file_with_scaled_marks(course, ids):
    first, second, third = ids.split()
    records = [record(first, 9), record(second, 5, late_penalty=0.75), record(third, None), record("x", 1)]
    result = exported(course, records, "canvas", CANVAS, "Problem set 1")
    expected = CANVAS.replace(",,7.50", ",5.50,7.50").replace(",,EX", ",3.13,EX")
    assert result.content.decode() == expected
    for warning, part in zip(
        result.warnings, ["x matches no", f"{third} is left with the mark", "Voss"], strict=True
    ):
        assert part in warning


def test_the_points_are_found_whatever_the_order_of_the_columns(course):
    sheet = io.StringIO()
    csv.writer(sheet).writerows(row[::-1] for row in rows(CANVAS.encode()))
    assert (
        rows(exported(course, [record("4101", 4)], "canvas", sheet.getvalue(), "Quiz").content)[3][1]
        == "5.00"
    )


def test_moodle_from_download_to_worksheet(course):
    course.collect({f"Ada Quill_{n}_assignsubmission_file/a.ipynb": "" for n in (5512, 5513)})
    result = exported(course, [record("5512", 10), record("5513", 1)], "moodle", MOODLE)
    expected = MOODLE.replace("grading,,,", "grading,,6.00,").replace("late,,,", "late,,1.50,")
    assert result.content.decode() == expected
    with pytest.raises(CourseError, match="another course or assignment"):
        exported(course, [record("5512", 10)], "moodle", MOODLE.replace("551", "661"))


def test_a_worksheet_in_another_language_keeps_its_decimal_commas(course):
    sheet = (
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Abgabe;Bewertet\n"
        "Teilnehmer/in5512;Ada Quill;aquill@example.edu;Abgegeben;{};100,00;-;-\n"
    )
    result = exported(course, [record("aquill", 1)], "moodle", sheet.format(""))
    assert result.content.decode() == sheet.format("25,00")


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-16", "\t"), ("utf-8-sig", ","), ("utf-8", ",")])
def test_blackboard_gets_its_file_in_the_form_that_it_came(course, encoding, delimiter):
    sheet = BLACKBOARD.replace(",", delimiter).replace("\n", "\r\n")
    result = exported(course, [record("aquill", 9)], "blackboard", sheet.encode(encoding))
    assert result.content == sheet.replace("Needs Grading", "5.50").encode(encoding)


@pytest.mark.parametrize(
    ("titles", "column", "position"),
    [
        (["Quiz (1)", "PS 1 (2)"], None, 6),
        (["PS10 (1)", "PS1: Ridge (2)"], None, 6),
        (["Essay (1)", "Essay (2)"], "2", 6),
        (["Essay (1)", "Essay (2)"], "Essay (1)", 5),
        (["Final Score (1)", "Quiz (2)"], "final score", 5),
        (["Essay (1)", "Essay (2)"], "Essay", None),
        (["PS1 part a (1)", "PS1 part b (2)"], None, None),
        (["Essay (1)", "Quiz (2)"], None, None),
    ],
)
def test_the_column_is_chosen_only_when_it_is_clear(course, titles, column, position):
    sheet = CANVAS.replace("Problem set 1 (77012),Quiz (77013)", ",".join(titles))
    if position is None:
        with pytest.raises(CourseError, match=re.escape("--column:\n  " + "\n  ".join(titles)) + "$"):
            exported(course, [record("4104", 10)], "canvas", sheet, column)
    else:
        result = rows(exported(course, [record("4104", 10)], "canvas", sheet, column).content)
        assert result[6][position] == result[2][position]


@pytest.mark.parametrize("title", ["Problem set 2", "Midterm"])
def test_a_lone_column_of_another_assignment_is_not_overwritten(course, title):
    with pytest.raises(CourseError, match="--column"):
        exported(course, [record("aquill", 1)], "blackboard", BLACKBOARD.replace("Problem set 1", title))


def test_namesakes_twins_and_the_excused_get_no_guessed_mark(course):
    records = [record("a", 1, name="Ada Quill"), record("4102", 1), record("4104", 1), record("cvoss", 2)]
    result = exported(course, records, "canvas", CANVAS, "Quiz")
    assert result.content.decode() == CANVAS
    for part in ("(a) matches no single row", "4104 and cvoss are both", "4102 is excused"):
        assert part in "\n".join(result.warnings)


@pytest.mark.parametrize(
    ("to", "roster", "cause"),
    [
        ("canvas", None, "--roster"),
        ("canvas", MOODLE, "from Moodle"),
        ("excel", None, "no format"),
        ("moodle", MOODLE.replace("Maximum Grade", "Scale"), "scale of words"),
        ("moodle", MOODLE.replace("6.00", "1.000"), "unclear"),
    ],
    ids=range(5),
)
def test_an_export_that_cannot_be_right_is_refused(course, to, roster, cause):
    with pytest.raises(CourseError, match=cause):
        exported(course, [record("aquill", 1)], to, roster)


def test_json_has_an_object_for_each_student_and_exercise(course):
    found = json.loads(exported(course, [record("7", 1), record("007", None)], "json").content)
    assert [(row["student"], row["score"]) for row in found] == [
        ("007", None),
        ("007", 2),
        ("7", 1),
        ("7", 2),
    ]
    assert (
        " ".join(found[0])
        == "student assignment exercise score max_score status message mistake wrong_step wrong_line"
    )


def test_csv_has_totals_lateness_and_blanks_for_reviews(course):
    course.collect({"a_LATE_007_1_a.ipynb": ""})
    result = exported(course, [record("7", 8, seconds_late=5400, late_penalty=1), record("007", None)], "csv")
    assert rows(result.content)[1:] == [
        ["007", "", "ps1", "", "12", "review", "", "yes", "0", "0", "", "2"],
        ["7", "", "ps1", "9", "12", "graded", "", "yes", "1.5", "1", "8", "2"],
    ]
    assert result.warnings == ["007 is left blank: a person must first review fit."]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1"])
def test_a_name_is_never_a_formula(course, name):
    assert rows(exported(course, [record("a", 1, name=name)], "csv").content)[1][1] == f"'{name}"
    result = exported(course, [record("cvoss", 1)], "moodle", MOODLE.replace("Cyd Voss", name))
    assert rows(result.content)[4][1] == f"'{name}"


def packed(course, to, records):
    pages = {r.student: f"page of {r.student}".encode() for r in records}
    with zipfile.ZipFile(io.BytesIO(pack_feedback(pages, to, course.root, "ps1", str.encode))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas_feedback_has_the_ids_and_the_type_of_the_students_file(course):
    names = [
        "quillada_LATE_4101_900211_a.ipynb",
        "team_3_4103_900213_linked.zip",
        "quillada_4101_900212_b.py",
    ]
    course.collect(dict.fromkeys(names, ""), CANVAS)
    files = packed(course, "canvas", [record("4101", 9), record("4103", 1), record("x_1_2", 1)])
    notebook, archive = sorted(set(files) - {"by-hand/x~1~2.html"})
    assert notebook == names[0]
    assert [part for part in archive.split("_") if part.isdigit()] == ["4103", "900213"]
    assert not archive.split("_")[-1].startswith("link")
    assert zipfile.ZipFile(io.BytesIO(files[archive])).read("feedback.html") == b"page of 4103"
    assert files[notebook] == b"4101"


@pytest.mark.parametrize("ending", ["pdf", "docx", "py"])
def test_canvas_gets_no_page_under_the_name_of_another_type_of_file(course, ending, capsys):
    course.collect({f"quillada_4101_900211_ps1.{ending}": "", "vosscyd_4104_900212_ps1.html": ""}, CANVAS)
    files = packed(course, "canvas", [record("4101", 9), record("4104", 1)])
    assert files == {"by-hand/4101.html": b"page of 4101", "vosscyd_4104_900212_ps1.html": b"page of 4104"}
    assert "cannot take 1 of the pages" in capsys.readouterr().err


def test_moodle_feedback_goes_in_each_participants_folder(course):
    course.collect({"Ada Quill_5512_assignsubmission_file_a.ipynb": ""})
    ada = record("5512", 1)
    assert packed(course, "moodle", [ada]) == {
        "Ada Quill_5512_assignsubmission_file_/feedback.html": b"page of 5512"
    }
    assert packed(course, "blackboard", [replace(ada, student="a_b")]) == {"a_b.html": b"page of a_b"}
    with pytest.raises(CourseError, match="not collected from one"):
        packed(course, "canvas", [ada])


LMS_FILES = {
    "canvas": (CANVAS.replace("Problem set", "PS"), 5),
    "moodle": (MOODLE, 5),
    "blackboard": (BLACKBOARD, 6),
}


@pytest.mark.parametrize("to", LMS_FILES)
def test_marks_in_the_lms_are_never_erased_and_never_changed_in_silence(course, to):
    sheet, position = LMS_FILES[to]
    result = exported(course, [record("z_nunez", None), record("cvoss", 10)], to, sheet)
    marks = {
        name: row[position] for row in rows(result.content) for name in ("Núñez", "Voss") if name in str(row)
    }
    assert marks == {"Núñez": "1.00", "Voss": "6.00"}
    assert "z_nunez is left with the mark that the LMS already has" in str(result.warnings)
    assert "cvoss 2.00 → 6.00" in str(result.warnings)
    assert "→" not in str(exported(course, [record("cvoss", 10)], to, result.content).warnings)


@pytest.mark.parametrize("display", ["Percentage", "Letter", "Text", "Complete/Incomplete"])
def test_blackboard_takes_points_only_in_a_column_shown_as_a_score(course, display):
    with pytest.raises(CourseError, match=f"shown as {display}"):
        exported(
            course,
            [record("aquill", 1)],
            "blackboard",
            BLACKBOARD.replace("Pts: 6 Score", f"Pts: 6 {display}"),
        )
    other = BLACKBOARD.replace("up to 6 Score", f"up to 6 {display}")
    assert rows(exported(course, [record("aquill", 1)], "blackboard", other).content)[1][6] == "1.50"


def test_numbers_in_a_columns_title_are_not_run_together(course):
    sheet = CANVAS.replace("Problem set 1", "PS 1-11").replace("Quiz", "PS 11-1")
    assert rows(exported(course, [record("4104", 10)], "canvas", sheet, "ps 11.1").content)[6][5:7] == [
        "2.00",
        "10.00",
    ]


EXCEL = {
    "Windows CSV": lambda text: text.encode("cp1252"),
    "xlsx": through_excel,
    "exponents": lambda text: text.replace("6.00", "6.00E+00").replace("4101", "4.101E+03"),
}


@pytest.mark.parametrize("form", EXCEL)
@pytest.mark.parametrize("to", LMS_FILES)
def test_a_file_from_excel_goes_back_as_utf8_csv_with_the_same_marks(course, to, form):
    sheet, position = LMS_FILES[to]
    clean, saved = (
        rows(exported(course, [record("aquill", 9)], to, one).content) for one in (sheet, EXCEL[form](sheet))
    )
    assert saved[0] == clean[0]
    assert [row[:2] for row in saved] == [row[:2] for row in clean]
    assert (
        [row[:2] for row in saved if row[position] == "5.50"]
        == [row[:2] for row in clean if "5.50" in row]
        != []
    )
    assert "E+" not in str(saved)


@pytest.mark.parametrize("to", ["canvas", "moodle"])
def test_excels_unicode_text_goes_back_as_the_lms_takes_it(course, to):
    sheet = LMS_FILES[to][0]
    tabbed = "".join("\t".join(row) + "\n" for row in rows(sheet)).encode("utf-16")
    clean, saved = (exported(course, [record("aquill", 9)], to, one).content for one in (sheet, tabbed))
    assert saved.decode("utf-8-sig") == clean.decode()


def test_a_username_gets_back_the_zeros_that_excel_dropped(course):
    sheet = through_excel(BLACKBOARD.replace('"aquill"', '"00123"'))
    row = rows(exported(course, [record("00123", 9)], "blackboard", sheet).content)[1]
    assert (row[2], row[6]) == ("00123", "5.50")


def test_json_gives_the_line_of_the_first_false_claim(course):
    verdict = Verdict("wrong", 0, 2, "", wrong_step=2, wrong_line=5)
    records = [Record("a", "ps1", [Mark("derive", "", verdict)]), record("b", 1)]
    found = json.loads(exported(course, records, "json").content)
    assert [(row["wrong_step"], row["wrong_line"]) for row in found[:2]] == [(2, 5), (None, None)]


def test_moodles_feedback_comes_with_the_order_of_uploading(course, capsys):
    course.collect({"Ada Quill_5512_assignsubmission_file_a.ipynb": ""})
    packed(course, "moodle", [record("5512", 1)])
    assert "Upload the worksheet first" in capsys.readouterr().err


def test_a_date_of_grading_that_excel_rewrote_goes_back_year_first(course):
    sheet = MOODLE.replace('AM",-', 'AM",02/03/2026 09:00').replace('PM",-', 'PM",13/03/2026 09:00')
    result = rows(exported(course, [record("aquill", 9)], "moodle", sheet).content)
    assert [row[9] for row in result[1:4]] == ["2026-03-02 09:00", "2026-03-13 09:00", "-"]
