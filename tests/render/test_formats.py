"""A format declares its files, its needs and its editions. Two small formats stand in for any."""

import errno
import os
import stat
from dataclasses import replace

import pytest

import reporter
from reporter.render.output_formats import FORMATS, Format
from tests.makers import sweep


def note_files(edition):
    """A file for each setting, in a subfolder."""
    title = edition.report.options.title
    numbers = range(1, len(edition.report.settings) + 1)
    return {f"notes/note-{number}.txt": f"{title} {number}".encode() for number in numbers}


NOTES = Format(path="notes", globs=("notes/note-*.txt",), write=note_files, on_request=True)
LOOKUP = Format(
    path="lookup.json",
    globs=("lookup.json", "lookup.html"),
    write=lambda edition: {"lookup.json": b"{}", "lookup.html": edition.audience.encode()},
    audiences=("audit", "plain"),
    on_request=True,
)


@pytest.fixture(autouse=True)
def _small_formats(monkeypatch):
    monkeypatch.setitem(FORMATS, "notes", NOTES)
    monkeypatch.setitem(FORMATS, "lookup", LOOKUP)


@pytest.fixture(scope="module")
def three_settings():
    return reporter.analyze(sweep(scales=[1000], epsilons=[0.1, 0.5, 1]))


@pytest.fixture(scope="module")
def two_settings():
    return reporter.analyze(sweep(scales=[1000], epsilons=[0.1, 1]))


def contents(folder):
    """Every file under a folder, hidden ones too."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_format_writes_all_its_files_and_has_one_path(two_settings, tmp_path):
    written = reporter.write(two_settings, tmp_path, formats="lookup,notes", title="New")
    assert written.paths == {"notes": tmp_path / "notes", "lookup": tmp_path / "lookup.json"}
    assert written.left_over == ()
    assert contents(tmp_path) == {
        "notes/note-1.txt": b"New 1",
        "notes/note-2.txt": b"New 2",
        "lookup.json": b"{}",
        "lookup.html": b"audit",
    }


def test_a_format_with_nothing_to_write_has_no_path(two_settings, tmp_path, monkeypatch):
    monkeypatch.setitem(FORMATS, "notes", replace(NOTES, write=lambda edition: {}))
    assert reporter.write(two_settings, tmp_path, formats="notes").paths == {}


def test_stale_files_are_named_and_kept(three_settings, two_settings, tmp_path):
    reporter.write(three_settings, tmp_path, formats="notes,lookup", title="Old")
    (tmp_path / "notes" / "mine.txt").write_text("not of any format")
    written = reporter.write(two_settings, tmp_path, formats="notes", title="New")
    stale = ("lookup.json", "lookup.html", "notes/note-3.txt")
    assert written.left_over == tuple(tmp_path / name for name in stale)
    assert contents(tmp_path / "notes") == {
        "note-1.txt": b"New 1",
        "note-2.txt": b"New 2",
        "note-3.txt": b"Old 3",
        "mine.txt": b"not of any format",
    }


def test_a_disk_that_fills_at_the_last_file_replaces_nothing(two_settings, tmp_path, monkeypatch):
    reporter.write(two_settings, tmp_path, formats="json,notes", title="Old")
    earlier = contents(tmp_path)
    has_room = iter([True, True, False])

    def fsync(_):
        if not next(has_room):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(reporter.UnfinishedError, match="No space left"):
        reporter.write(two_settings, tmp_path, formats="json,notes", title="New")
    assert contents(tmp_path) == earlier


def test_what_a_killed_build_left_in_a_subfolder_is_removed(two_settings, tmp_path):
    abandoned = tmp_path / "notes" / ".note-1.txt.0.reporter-partial"
    abandoned.parent.mkdir()
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    reporter.write(two_settings, tmp_path, formats="notes")
    assert set(contents(tmp_path)) == {"notes/note-1.txt", "notes/note-2.txt"}


def test_a_file_in_a_subfolder_keeps_its_permissions(two_settings, tmp_path):
    reporter.write(two_settings, tmp_path, formats="notes")
    note = tmp_path / "notes" / "note-1.txt"
    note.chmod(0o640)
    reporter.write(two_settings, tmp_path, formats="notes")
    assert stat.S_IMODE(note.stat().st_mode) == 0o640


def test_a_file_in_place_of_the_subfolder_is_refused(two_settings, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(reporter.InputError, match="notes is a file"):
        reporter.write(two_settings, tmp_path, formats="json,notes")
    assert contents(tmp_path) == {"notes": b"mine"}


def test_a_folder_in_place_of_a_file_is_refused(two_settings, tmp_path):
    (tmp_path / "notes" / "note-2.txt").mkdir(parents=True)
    with pytest.raises(reporter.InputError, match=r"note-2\.txt is a folder"):
        reporter.write(two_settings, tmp_path, formats="json,notes")
    assert contents(tmp_path) == {}


def test_an_input_in_the_subfolder_is_never_overwritten(tmp_path):
    source = tmp_path / "notes" / "note-1.txt"
    source.parent.mkdir()
    sweep().to_csv(source, index=False)
    with pytest.raises(reporter.InputError, match="never overwritten"):
        reporter.build(source, tmp_path, formats="notes")


@pytest.mark.parametrize("name", ["notes/other.txt", "more/notes/note-1.txt", "note-1.txt"])
def test_a_file_that_the_format_does_not_declare_is_a_bug(
    two_settings, tmp_path, monkeypatch, name
):
    monkeypatch.setitem(FORMATS, "notes", replace(NOTES, write=lambda edition: {name: b""}))
    with pytest.raises(ValueError, match="does not declare"):
        reporter.write(two_settings, tmp_path, formats="notes")
    assert contents(tmp_path) == {}


def test_only_the_declared_editions_have_a_format(two_settings, tmp_path):
    with pytest.raises(reporter.InputError, match="The review edition has no format lookup"):
        reporter.write(two_settings, tmp_path, audience="review", formats="lookup")
    reporter.write(two_settings, tmp_path, audience="plain", formats="lookup")
    assert (tmp_path / "lookup.html").read_text() == "plain"


@pytest.mark.parametrize("needs_pages", [False, True])
def test_pages_are_made_only_for_a_format_that_needs_them(tmp_path, monkeypatch, needs_pages):
    monkeypatch.setitem(FORMATS, "notes", replace(NOTES, needs_pages=needs_pages))
    steps = []
    reporter.build(sweep(scales=[1000]), tmp_path, formats="notes", on_step=steps.append)
    assert ("Drawing the charts" in steps) == needs_pages
