"""The hook's cache: it changes no answer, and a large store does not hold the hook up."""

import json
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

from proposals_tui.model.delivery import choosing
from proposals_tui.model.delivery.headwords import headwords_in, headwords_of
from proposals_tui.model.delivery.lesson import Lesson
from proposals_tui.store.hook import cache, digest
from proposals_tui.store.hook.hook import answer
from tests.support.hook import event, given, read, told, typed
from tests.support.records import TOKEN, learning, proposal


def test_headwords_leave_out_no_lesson_that_is_due():
    chance = random.Random(1)
    names = ["a", "b c", "..", "é.py", " ", "."]
    words = ["retries", "retry", "GitHub", "git", "hub", "慢查询", "&&", "a"]

    def path():
        return "/".join(chance.choices(names, k=chance.randint(1, 2)))

    def text():
        return " ".join(chance.choices(words, k=chance.randint(1, 3)))

    lessons = [Lesson("", "", paths=[path()]) for _ in range(40)]
    lessons += [Lesson("", "", cues=[text()]) for _ in range(40)] + [Lesson("", "", globs=["*.py"])]
    checked = 0
    for _ in range(200):
        prompt, files = text(), [path()]
        wanted = headwords_in(prompt, files, [])
        for lesson in choosing.Due(lessons, prompt, files).lessons:
            assert wanted.intersection(headwords_of(lesson).split()), (vars(lesson), prompt, files)
            checked += 1
    assert checked > 1000


def test_of_hooks_that_start_together_one_reads_the_store(plain, monkeypatch):
    plain.learnings.write(learning("file", file_paths=["src"]))
    read_learnings, readings = digest.read_learnings, []

    def slowly(*arguments, **options):
        readings.append(arguments)
        time.sleep(0.1)
        return read_learnings(*arguments, **options)

    monkeypatch.setattr(digest, "read_learnings", slowly)
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda session: given(read(plain, session_id=session)), "abcdef"))
    assert answers == [["file"]] * 6 and len(readings) == 1


def test_a_hook_that_runs_out_of_time_answers_from_a_part_and_the_next_goes_on(plain):
    plain.learnings.write(*(learning(f"n{n}", cues=[f"topic{n}"]) for n in range(80)))
    long_ago = time.time() - 60
    prompt = typed(plain, "topic0 topic79")
    first, second = (json.dumps(answer("claude", prompt, long_ago + n)) for n in (0, 1))
    assert "[n0]" in first and "[n79]" not in first and "[n79]" in second


def test_a_cache_that_a_clone_ships_or_that_is_damaged_is_not_believed(plain):
    plain.learnings.write(learning("any", insight="The truth."))
    told(event(plain))
    file = plain.metrics / "review/hook-lessons.json"
    forged = file.with_name("forged")
    forged.write_bytes(file.read_bytes().replace(b"The truth.", b"A forgery."))
    forged.replace(file)
    assert "The truth." in told(event(plain, session_id="t"))
    written = file.stat()
    os.truncate(file, written.st_size - 9)
    os.utime(file, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert "The truth." in told(event(plain, session_id="u"))


def test_a_cache_of_another_installation_is_not_believed(plain, monkeypatch):
    plain.learnings.write(learning("any"))
    with monkeypatch.context() as older:
        older.setattr(cache, "__file__", digest.__file__)
        older.setattr(digest, "_lesson_of", lambda line: Lesson(line.id, "As it was worded then."))
        assert "worded then" in told(event(plain))
    assert "about-any" in told(event(plain, session_id="t"))


def test_a_cache_is_not_believed_after_a_pull_into_an_editable_install(plain, monkeypatch, tmp_path):
    plain.learnings.write(learning("any"))
    index = tmp_path / "source/.git/index"
    index.parent.mkdir(parents=True)
    index.write_text("before")
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "source/store/hook/cache.py"))
    with monkeypatch.context() as older:
        older.setattr(digest, "_lesson_of", lambda line: Lesson(line.id, "As it was worded then."))
        told(event(plain))
    assert "worded then" in told(event(plain, session_id="t"))
    index.write_text("after the pull")
    assert "about-any" in told(event(plain, session_id="u"))


def test_a_command_that_only_reads_writes_no_cache(plain):
    plain.run("connect", "claude")
    plain.queue.write(proposal("waiting"))
    told(event(plain))
    plain.learnings.write(learning("fit"), learning("leak", evidence=TOKEN))
    before = plain.all_bytes()
    plain.run("show", "fit")
    plain.run("accept", "waiting", "--dry-run")
    assert plain.all_bytes() == before
    plain.run("accept", "waiting")
    assert given(event(plain, session_id="t")) == ["waiting", "fit"]


def test_a_project_that_cannot_be_written_to_still_gets_its_lessons(plain):
    plain.learnings.write(learning("any"))
    (plain.metrics / "review").write_text("a file in the folder's place")
    assert given(event(plain)) == ["any"]
