"""What a command line runs, and which guards that sets off."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proposals_tui.model.delivery.guarding import Call
from proposals_tui.model.delivery.shell.commands import commands_in, text_for_cues
from proposals_tui.model.delivery.shell.writing import writes_of
from proposals_tui.model.records.guards import Guard

RUN_IT = [
    "git stash -u",
    "cd a && X=1 git -C b stash",
    "sudo -u me env A=b timeout -k 1 5 /usr/bin/git stash",
    "bash -lc 'git stash'",
    "bash -o pipefail -c \"sh -c 'git stash'\"",
    "bash <<'EOF'\ngit stash\nEOF",
    "eval 'git stash'",
    "g\"i\"t 'st'a\\sh",
    "git \\\n  stash 2>&1 | tail -1",
    "git stash\r\nls",
    'echo "$(git stash)"',
    "x=`git stash`",
    "diff <(git stash) a",
    "if ! git stash; then :; fi",
    "for a in 1 2; do git stash; done",
    "case $a in (x|y) ls ;; *) git stash ;; esac",
    "(cd a; git stash) &",
    "f() { git stash; }; f",
    "[[ a < b && -n $c ]] && git stash",
    "a=(1 2); ((n <<= 1)); echo $((1 << 2)) ${#a}\ngit stash",
    "cat <<-EOF | wc\n\tit's\n\tEOF\ngit stash",
    "cat <<EOF\n$(git stash)\nEOF",
    "git commit -m \"$(cat <<'EOF'\nDon't :)\nEOF\n)\" && git stash",
    "ls # it's\ngit stash",
    "find . -name x -exec git stash \\;",
]
ONLY_SAY_IT = [
    "echo git stash",
    "echo 'a; git stash' \"b && git stash\" '$(git stash)' \"\\`git stash\\`\"",
    "git commit -m 'git stash'",
    "git commit -am stash",
    "git commit -m \"$(cat <<'EOF'\ngit stash\nEOF\n)\"",
    "cat > notes <<'EOF'\ngit stash\n$(git stash)\nEOF",
    "bash script.sh <<EOF\ngit stash\nEOF",
    "ls # ; git stash",
    "git status; stash",
    "git stashes",
    "git log > stash",
    "legit stash",
    "command -v git stash",
    "a=(git stash)",
    "git stash 'unclosed",
]


def is_stopped(guard, command):
    return Call(commands_in(command)).sets_off(Guard(guard))


def test_a_guard_stops_what_a_shell_would_run():
    assert [command for command in RUN_IT if not is_stopped("run git stash", command)] == []
    assert [command for command in ONLY_SAY_IT if is_stopped("run git stash", command)] == []


@pytest.mark.parametrize(
    ("guard", "stops", "passes"),
    [
        ("run git push --force*", "git push origin main --force-with-lease", "git push; rm --force x"),
        ("run pytest", ".venv/bin/pytest -x", "uv run pytest"),
        ("run ./bin/deploy", "bin/deploy now", "deploy now"),
        ("run sudo rm", "sudo rm a", "rm a"),
        ("run python* a?[b]", "python3 'a?[b]'", "python3 axb"),
        ("run * a*b*ba", "x abba", "x aba"),
    ],
)
def test_the_program_and_its_words(guard, stops, passes):
    assert is_stopped(guard, stops) and not is_stopped(guard, passes)


def test_only_a_commands_own_words_count_for_cues():
    command = "make 'db' > log # slow\ngit commit -m retry -m 'add index'; proposals-tui propose --cues flaky"
    assert text_for_cues(command) == "make db log\ngit commit -m -m proposals-tui"


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"'\"`\\$(){}<>|&;# \n\0a", "<<", "bash -c ", "sed -i ", "case a in", "[["]))
)
def test_any_text_can_be_read(pieces):
    for command in commands_in("".join(pieces)):
        assert all(write.path is not None for write in writes_of(command))


def test_a_text_without_end_is_read_as_far_as_the_limit():
    for filler in ("$(" * 10**5, "a " * 10**6, "sudo " * 10**5, "eval " * 10**4):
        assert commands_in(f"git stash; {filler}")[0].words == ["git", "stash"]
