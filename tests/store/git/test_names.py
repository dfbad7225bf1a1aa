"""The code that a lesson is about, found by the names that it uses."""

import pytest

from tests.support.records import TOKEN, learning, proposal

PAY = "import os\n\nMAX_TRIES = 3\n\n\ndef charge_once(order):\n    key = order.id\n    return key\n"


@pytest.fixture
def show(repo):
    repo.write("src/pay.py", PAY)
    repo.write("src/cart.py", "from pay import MAX_TRIES, charge_once\n")
    repo.commit()

    def shown(insight, **fields):
        repo.queue.write(proposal("p", insight=insight, **fields))
        return repo.run("show", "p", "--json").json

    return shown


def places(shown):
    return [(cite["state"], cite["path"], cite["line"]) for cite in shown["cites"]]


@pytest.mark.parametrize(
    ("insight", "line"),
    [
        ("MAX_TRIES in src/pay.py is 5", 3),
        ("MAX_TRIES is 5", 3),
        ("Call charge_once() for that", 6),
        ("`charge_once` at src/pay.py:2 has drifted", 6),
        ("`charge_once` at src/pay.py:99 has drifted", 6),
        ("`charge_once` at src/pay.py:8 returns it", 8),
        ("See src/pay.py:1", 1),
        ("See src/pay.py", None),
    ],
)
def test_a_file_is_cited_at_the_name(show, insight, line):
    shown = show(insight)
    assert places(shown) == [("found", "src/pay.py", line)]
    assert "stale-citation" not in {warning["code"] for warning in shown["warnings"]}


def test_an_invented_name_is_a_fact_and_no_warning(repo, show):
    repo.learnings.write(learning("l", evidence="verifyHmac"))
    repo.git("add", ".")
    shown = show("GitHub wants `verifyHmac()` at src/pay.py:7", file_paths=["src/pay.py"])
    assert (shown["names_not_found"], shown["warnings"]) == (["verifyHmac"], [])


def test_a_secret_is_no_name(repo, show):
    secret = "kq7Xw_9fTz2Lp"
    assert show(f"Call verifyHmac() with {TOKEN}, and API_KEY={secret}")["names_not_found"] == [
        "verifyHmac",
        "API_KEY",
    ]
    assert secret not in repo.run("opinion", "--all", "--dry-run").out


@pytest.mark.parametrize("committed", [False, True])
def test_a_function_that_has_left_its_file_is_stale(repo, show, committed):
    repo.write("src/pay.py", "pass\n" * 20)
    repo.write("src/charge.py", PAY)
    if committed:
        repo.commit()
    show("`charge_once` at src/pay.py:6 needs a key")
    assert repo.warnings("p")["stale-citation"]["message"] == "src/pay.py no longer has charge_once."


def test_a_name_is_not_shown_from_a_file_that_holds_secrets(repo, show):
    repo.write(".env", "SHOP_KEY=1\n")
    repo.commit()
    shown = show("Set SHOP_KEY first")
    assert (shown["cites"], shown["names_not_found"]) == ([], [])


@pytest.mark.parametrize(
    "name", ["web/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".cursor/rules/a.mdc", "docs/a.md"]
)
def test_the_instruction_files_that_agents_load(repo, name):
    repo.write("CLAUDE.md", "Read @docs/a.md and @.env\n")
    repo.write(name, text := "Store money as integer cents in every table.")
    repo.write(".env", text)
    repo.queue.write(proposal("p", insight=text))
    assert repo.warnings("p")["in-instructions"]["message"] == f"{name}:1 is about the same thing: “{text}”"
