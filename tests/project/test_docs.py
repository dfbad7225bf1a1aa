"""The docs name every command, flag, key and setting, and their examples run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from proposals_tui import model, store
from proposals_tui.cli.commands import cli
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.input.bindings import BINDINGS, key_label
from tests.support.records import proposal
from tests.support.repo import Repo

CHECKOUT = Path(__file__).parents[2]
PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"), CHECKOUT / "benchmarks/README.md"]


def page(name):
    return (CHECKOUT / f"docs/{name}.md").read_text("utf-8")


def example(name, after):
    return re.search(r"```\w+\n(.*?)```", page(name).partition(after)[2], re.DOTALL)[1]


def commands(command=cli, name=""):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}".strip())


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=[name for name, _ in commands()])
def test_every_command_has_a_row_with_all_its_flags(name, command):
    text = page("commands")
    usage = re.search(rf"^\| `({name or 'proposals-tui'}(?! [a-z]).*?)` \|", text, re.MULTILINE)[1]
    for group, flags in re.findall(r"^\| ([A-Z]+) \| (.*)", text, re.MULTILINE):
        usage = usage.replace(group, flags)
    shown = [option for option in command.params if not getattr(option, "hidden", False)]
    flags = {flag for option in shown for flag in option.opts if flag.startswith("--")}
    assert flags - {"--root", "--mine"} == set(re.findall(r"--[a-z-]+", usage)) - {"--mine"}


@pytest.mark.parametrize("binding", BINDINGS, ids=lambda binding: binding.id)
def test_every_action_has_a_row_with_its_keys(binding):
    (row,) = [row for row in page("using").splitlines() if row.startswith("| ") and f"`{binding.id}`" in row]
    assert all(f"`{key_label(key)}`" in row.split(" | ")[0] for key in binding.keys)


def test_every_setting_and_public_name():
    assert all(f"| `{name}` |" in page("settings") for name in Settings._fields)
    assert all(f"`{name}" in page("python") for name in (*model.__all__, *store.__all__))


def test_links_lead_somewhere():
    for file in PAGES:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", file.read_text("utf-8")):
            assert (file.parent / target).exists(), f"{file.name} links to {target}"


def test_links_lead_to_a_heading():
    for file in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", file.read_text("utf-8")):
            headings = re.findall(r"^#+ (.*)", (file.parent / (target or file.name)).read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
            assert anchor in anchors, f"{file.name} links to {target}#{anchor}"


def test_the_python_example(repo):
    repo.queue.write(proposal("sure", confidence=0.9), proposal("unsure", confidence=0.5))
    ran = repo.spawn(example("python", "# Python"), program=(sys.executable, "-c"))
    assert (ran.code, repo.learnings.ids, repo.pending()) == (0, ["sure"], ["unsure"])


def test_the_settings_example(repo, configure):
    configure(example("settings", "# Settings"))
    assert repo.run("config", "--json").json["keymap"]["accept"] == ["a", "f2"]


@pytest.fixture
def on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")


@pytest.mark.exhaustive
def test_the_prompt_recipe(repo, on_path):
    def count():
        script = example("commands", "### A pending count") + "\npending_proposals"
        return subprocess.run(["sh", "-c", script], cwd=repo.root, capture_output=True, text=True).stdout

    assert count() == ""
    repo.queue.write(proposal("a"), proposal("b", wave_id="W2), 9 elsewhere"))
    assert count().strip() == "2 pending"
    repo.queue.write()
    repo.emptied.write(proposal("c"))
    assert count().strip() == "0 pending, 1 elsewhere"


@pytest.mark.parametrize("folder", ["", "apps/web shop"])
@pytest.mark.exhaustive
def test_the_pre_commit_recipe(repo, on_path, folder):
    repo.git("init")
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_text(example("commands", "### A pre-commit hook"))
    hook.chmod(0o755)
    repo.git("commit", "--allow-empty", "-m", "sound")
    project = Repo(repo.root / folder)
    project.learnings.write(b"null\n")
    repo.git("add", ".")
    project.run("check", "--repair")
    refused = repo.git("commit", "-m", "still staged as it was", check=False)
    assert refused.returncode == 1 and "learnings.jsonl:1: not-object" in refused.stderr
    repo.git("commit", "--all", "-m", "repaired")
