"""Searching the learnings with `recall`."""

import pytest

from tests.support.records import learning

LESSONS = {
    "retries": "Set max_retry_count in the client, since the default never gives up.",
    "filament": "Filament panels cache their icons, so clear the cache after adding one.",
    "korean": "결제를 다시 시도할 때는 같은 키를 사용한다.",
    "uploads": "Check the size of a file before reading it into memory.",
}


@pytest.fixture
def store(plain):
    records = [learning(id_, insight=text) for id_, text in LESSONS.items()]
    plain.learnings.write(
        *records, learning("cued", cues=["slow query"]), learning("sql", file_globs=["*.sql"])
    )
    return plain


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        (["maxRetryCount"], ["retries"]),
        (["file"], ["uploads"]),
        (["결제"], ["korean"]),
        (
            ["find out why the queries behind our nightly revenue report on staging have become slow"],
            ["cued"],
        ),
        (["--files", "db/up.sql"], ["sql"]),
        (["what is the best way to bake a loaf of bread in the oven"], []),
    ],
)
def test_what_is_found(store, arguments, ids):
    assert [record["id"] for record in store.run("recall", *arguments, "--json").json] == ids


def test_the_best_ten_are_printed_and_the_rest_are_counted(plain):
    plain.learnings.write(*(learning(f"n{n}", insight=f"Migration {n} locks the table.") for n in range(14)))
    *lessons, last = plain.run("recall", "migration").out.splitlines()
    assert len(lessons) == 10 and last.startswith("4 more match")
    assert len(plain.run("recall", "migration", "--json").json) == 14
