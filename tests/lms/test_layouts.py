import pytest

from autograder.course.ledger import late_students
from autograder.errors import CourseError
from tests.lms.samples import BLACKBOARD, CANVAS, MOODLE, PLAIN

FROM_CANVAS = {
    "quillada_4101_900211_ps1.ipynb": "first Ada",
    "quillada_LATE_4102_900212_2026_03_my work.ipynb": "second Ada",
    "núñezzoë_4103_900213_ps1-1.ipynb": "Zoë",
    "núñezzoë_4103_900214_helpers-1.py": "module",
    "studenttest_4199_900215_ps1.ipynb": "test",
    "notes.pdf": "stray",
}


@pytest.mark.parametrize("roster", [CANVAS, None], ids=["roster", "none"])
def test_canvas(course, roster):
    collection = course.collect(FROM_CANVAS, roster)
    assert course.submitted() == {
        "4101": {"ps1.ipynb": "first Ada"},
        "4102": {"2026_03_my work.ipynb": "second Ada"},
        "4103": {"ps1-1.ipynb": "Zoë", "helpers-1.py": "module", "helpers.py": "module"},
    }
    assert late_students(course.root, "ps1") == {"4102"}
    assert set(collection.unplaced) == {"notes.pdf", "studenttest_4199_900215_ps1.ipynb"}
    assert collection.missing == (["Cyd Voss (4104)"] if roster else [])
    assert collection.notes == []


def test_the_roster_gives_names_and_the_summary_lists_everything(course):
    collection = course.collect(FROM_CANVAS, CANVAS)
    zoe = {"first_name": "Zoë", "last_name": "Núñez", "email": None, "lms_user_id": "4103"}
    assert collection.students["4103"] == zoe
    for part in ("3 students", "Canvas", "Ada Quill (4102)", "Cyd Voss", "notes.pdf", "test student"):
        assert part in collection.summary()


def test_canvas_names_with_digits_anonymous_marking_and_text_entries(course):
    course.collect(
        {
            "team_3_4103_900214_ps1.ipynb": "a",
            "quillada_4101_900211_ps1.ipynb": "b",
            "LATE_anon_k7Qp2_900213_ps1.ipynb": "c",
            "vosscyd_4104_text.html": "d",
        }
    )
    assert course.submitted() == {
        "4103": {"ps1.ipynb": "a"},
        "4101": {"ps1.ipynb": "b"},
        "anon_k7Qp2": {"ps1.ipynb": "c"},
        "4104": {"text.html": "d"},
    }
    assert late_students(course.root, "ps1") == {"anon_k7Qp2"}


def test_a_canvas_group_needs_a_roster_with_groups(course):
    download = {"team3_4103_900214_ps1.ipynb": "ours"}
    assert "`group` column" in course.collect(download, CANVAS).summary()
    collection = course.collect(download, PLAIN)
    assert course.submitted() == {"4103": {"ps1.ipynb": "ours"}, "cvoss": {"ps1.ipynb": "ours"}}
    assert collection.missing == ["Ada Quill (007)", "Ada Quill (7)"]


@pytest.mark.parametrize("name", ["Team 3.ipynb", "team3_ps1.ipynb", "Team 3/ps1.ipynb"])
def test_in_a_folder_work_under_a_groups_name_is_every_members(course, name):
    collection = course.collect({name: "ours", "007.ipynb": "Ada's"}, PLAIN)
    work = {student: list(files.values()) for student, files in course.submitted().items()}
    assert work == {"z_nunez": ["ours"], "cvoss": ["ours"], "007": ["Ada's"]}
    assert collection.notes == []


def test_a_member_with_no_work_is_named_when_another_has_some(course):
    (note,) = course.collect({"cvoss.ipynb": "mine, or ours"}, PLAIN).notes
    assert list(course.submitted()) == ["cvoss"]
    assert "(z_nunez) is missing, but Cyd Voss" in note
    assert "'Team 3'" in note


def test_a_stranger_is_not_taken_for_a_namesake_on_the_roster(course):
    collection = course.collect({"vosscyd_4777_1_ps1.ipynb": "x", "quillada_4101_2_ps1.ipynb": "y"}, CANVAS)
    assert set(collection.students) == {"4777", "4101"}
    assert "Cyd Voss (4104)" in collection.missing
    assert "(4777) is not on the roster" in collection.summary()


@pytest.mark.parametrize("joint", ["/", "_/", "_"], ids=["new", "old", "flat"])
def test_moodle(course, joint):
    collection = course.collect(
        {
            f"Ada Quill_5512_assignsubmission_file{joint}ps1.ipynb": "first",
            f"Ada Quill_5513_assignsubmission_file{joint}my_1_2_ps1.ipynb": "second",
            f"Team 3_5512_assignsubmission_file{joint}ps1.ipynb": "ours",
        },
        MOODLE,
    )
    assert course.submitted() == {
        "aquill@example.edu": {"ps1.ipynb": "first", "timestamp.txt": "2026-03-01 14:05:00.000000 UTC"},
        "aquill2@example.edu": {
            "my_1_2_ps1.ipynb": "second",
            "timestamp.txt": "2026-03-01 19:05:00.000000 UTC",
        },
        "z_nunez@example.edu": {"ps1.ipynb": "ours"},
        "cvoss@example.edu": {"ps1.ipynb": "ours"},
    }
    assert late_students(course.root, "ps1") == {"aquill2@example.edu"}
    assert (collection.missing, collection.unplaced) == ([], {})


def test_moodle_with_a_plain_roster_goes_by_names_but_not_for_namesakes(course):
    names = ["Ada Quill_5512", "Ada Quill_5513", "Zoe\u0308 Nu\u0301n\u0303ez_5514", "Participant_5515"]
    collection = course.collect({f"{name}_assignsubmission_file/a.ipynb": name for name in names}, PLAIN)
    assert set(collection.students) == {"5512", "5513", "z_nunez", "5515"}
    assert "Ada Quill (5512) cannot be told from a namesake" in collection.summary()


def test_an_unknown_group_is_not_taken_for_the_participant_of_its_number(course):
    collection = course.collect({"Team 9_5515_assignsubmission_file/a.ipynb": ""}, MOODLE)
    assert "Team 9 (5515) is not on the roster" in collection.summary()
    assert "Cyd Voss (cvoss@example.edu)" in collection.missing


def test_the_worksheet_of_another_assignment_is_refused(course):
    download = {f"{who}_assignsubmission_file/a.ipynb": "" for who in ("Ada Quill_61", "Cyd Voss_62")}
    with pytest.raises(CourseError, match="another assignment"):
        course.collect(download, MOODLE)
    assert course.submitted() == {}


def blackboard_attempt(username, time, work, receipt=True):
    prefix = f"Problem_set 1_{username}_attempt_2026-03-01-{time}"
    text = (
        f"Name: Some One ({username})\r\nAssignment: Problem_set 1\r\n\r\nFiles:\r\n"
        f"\tOriginal filename: ps 1é.ipynb\r\n\tFilename: {prefix}_ps201c3a9.ipynb\r\n"
    )
    return {f"{prefix}_ps201c3a9.ipynb": work} | ({f"{prefix}.txt": text} if receipt else {})


@pytest.mark.parametrize("roster", [BLACKBOARD, None], ids=["roster", "none"])
@pytest.mark.parametrize("receipt", [True, False], ids=["receipts", "bare"])
def test_blackboard(course, roster, receipt):
    collection = course.collect(
        blackboard_attempt("z_nunez", "09-05-41", "new", receipt)
        | blackboard_attempt("z_nunez", "08-00-00", "old", receipt)
        | blackboard_attempt("aquill", "23-00-00", "Ada", receipt)
        | blackboard_attempt("prof_previewuser", "07-00-00", "test", receipt),
        roster,
    )
    name = "ps 1é.ipynb" if receipt else "ps201c3a9.ipynb"
    assert course.submitted() == {
        "z_nunez": {name: "new", "timestamp.txt": "2026-03-01 14:05:41.000000 UTC"},
        "aquill": {name: "Ada", "timestamp.txt": "2026-03-02 04:00:00.000000 UTC"},
    }
    assert course.set_aside() == ["old"]
    assert list(collection.unplaced.values()) == ["it is the LMS's test student"]


def test_an_older_download_does_not_replace_later_work(course):
    course.collect(blackboard_attempt("aquill", "10-00-00", "new"))
    assert "it is later than" in course.collect(blackboard_attempt("aquill", "09-00-00", "old")).summary()
    assert (course.submitted()["aquill"]["ps 1é.ipynb"], course.set_aside()) == ("new", ["old"])


GRADESCOPE = """\
submission_1:
  :submitters:
  - {":name": Ada Quill, ":sid": 0070011, ":email": aquill@example.edu}
  - :name: Cyd Voss
    :sid:
    :email: CVoss@example.edu
  :created_at: 2026-03-01 09:05:41.120000000 Z
  :history:
  - :created_at: 2026-03-09 00:00:00.000000000 Z
submission_2:
  :submitters:
  - {":name": Ada Quill, ":sid": '0070012', ":email": aquill2@example.edu}
  :created_at: 2026-03-01 09:00:00.000000000 -08:00
"""


@pytest.mark.parametrize(
    ("roster", "ids"), [(None, ["0070011", "cvoss@example.edu", "0070012"]), (PLAIN, ["007", "cvoss", "7"])]
)
def test_gradescope(course, roster, ids):
    files = {"submission_metadata.yml": GRADESCOPE} | {f"submission_{n}/a.ipynb": n for n in "123"}
    collection = course.collect({f"assignment_9_export/{name}": v for name, v in files.items()}, roster)
    group = {"a.ipynb": "1", "timestamp.txt": "2026-03-01 09:05:41.120000 UTC"}
    alone = {"a.ipynb": "2", "timestamp.txt": "2026-03-01 17:00:00.000000 UTC"}
    assert course.submitted() == dict(zip(ids, [group, group, alone], strict=True))
    assert list(collection.unplaced) == ["assignment_9_export/submission_3/a.ipynb"]


FOLDERS = {
    "subfolders": ["007/a.ipynb", "7/a.ipynb"],
    "zipped whole": ["class/007/a.ipynb", "class/7/a.ipynb"],
    "nbgrader": ["007/ps1/a.ipynb", "007/ps2/b.ipynb", "7/ps1/a.ipynb", "cvoss/ps2/b.ipynb"],
    "loose": ["007.ipynb", "7.zip"],
    "loose, with the assignment": ["ps1_007.ipynb", "7-ps1.ipynb", "README.md"],
    "loose, zipped whole": ["submissions/007.ipynb", "submissions/7.ipynb"],
    "like Canvas": ["007/run_1_2_a.ipynb", "7/run_1_2_a.ipynb"],
}


@pytest.mark.parametrize("roster", [PLAIN, None], ids=["roster", "none"])
@pytest.mark.parametrize("kind", FOLDERS)
def test_a_plain_folder(course, kind, roster):
    for name in FOLDERS[kind]:
        course.file(f"in/{name}", name)
    course.collect(course.scratch / "in", roster)
    found = course.submitted()
    assert set(found) == {"007", "7"}
    for student, files in found.items():
        [(name, content)] = files.items()
        assert ("/" in name, "007" in content) == (False, student == "007")


def test_a_folder_may_be_named_after_a_student_in_any_spelling(course):
    names = ["Nunez, Zoe/a.ipynb", "final cvoss v2.ipynb", "aquill2@example.edu/a.ipynb", "who.ipynb"]
    collection = course.collect(dict.fromkeys(names, ""), PLAIN)
    assert (set(collection.students), list(collection.unplaced)) == ({"z_nunez", "cvoss", "7"}, ["who.ipynb"])


@pytest.mark.parametrize(
    "groups", [("Team 1-11", "Team 11-1"), ("Team A", "team a"), ("Team 1/1", "Team 1/2")]
)
def test_moodle_groups_with_like_names_are_two(course, groups):
    sheet = MOODLE.replace("Team 3", groups[0], 1).replace("Team 3", groups[1])
    course.collect(
        {f"{g.replace('/', '')}_{n}_assignsubmission_file/a.ipynb": g for n, g in enumerate(groups)}, sheet
    )
    assert course.submitted() == {
        "z_nunez@example.edu": {"a.ipynb": groups[0]},
        "cvoss@example.edu": {"a.ipynb": groups[1]},
    }


def test_groups_that_moodle_gives_one_name_are_not_guessed(course):
    sheet = MOODLE.replace("Team 3", "Team 1_1", 1).replace("Team 3", "Team 1 1")
    download = {
        f"{who}_assignsubmission_file/a.ipynb": "" for who in ("Team 1 1_7", "Team 1 1_8", "Ada Quill_5512")
    }
    assert set(course.collect(download, sheet).students) == {"7", "8", "aquill@example.edu"}


@pytest.mark.parametrize(
    "entry", [":submitters: 7", ":submitters: [a", ':output: "\x1b"', ":a: *nowhere", "x"]
)
def test_one_bad_gradescope_entry_spoils_no_other(course, entry):
    files = {"submission_metadata.yml": f"submission_3:\n  {entry}\n{GRADESCOPE}"}
    collection = course.collect(files | {f"submission_{n}/a.ipynb": n for n in "123"}, PLAIN)
    assert set(collection.students) == {"007", "cvoss", "7"}
    assert "whose submission_3 is" in collection.summary()


@pytest.mark.parametrize("time", ["yesterday", "0001-01-01 00:00:00 +08:00"])
def test_a_bad_gradescope_time_costs_only_the_time(course, time):
    files = {"submission_metadata.yml": GRADESCOPE.replace("2026-03-01 09:00:00.000000000 -08:00", time)}
    collection = course.collect(files | {f"submission_{n}/a.ipynb": n for n in "12"}, PLAIN)
    assert course.submitted()["7"] == {"a.ipynb": "2"}
    assert "(7) has a time that cannot be read" in collection.summary()
