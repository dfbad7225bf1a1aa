import pytest

from tests.support.records import without


def test_config_prints_a_file_that_gives_the_same_values(repo, configure):
    path = configure('\ufefftheme = "light"\r\nquota = 9\r\n[keymap]\r\naccept = ["y", "f2"]')
    values = repo.run("config", "--json").json
    assert (values["path"], values["theme"], values["quota"], values["floor"]) == (str(path), "light", 9, 0.5)
    assert values["keymap"]["accept"] == ["y", "f2"]
    configure(repo.run("config").out)
    assert without(repo.run("config", "--json").json, "sources") == without(values, "sources")


def test_config_says_where_each_value_comes_from(repo, configure):
    path, theirs = configure("quota = 9"), repo.root / "CLAUDE.md"
    theirs.write_text("memory:\n  proposals:\n    quota-per-wave: 2\n    confidence-floor: 0.8\n")
    values, text = repo.run("config", "--json").json, repo.run("config").out
    assert (values["floor"], values["quota"], values["learning_expiry_days"]) == (0.8, 9, None)
    sources = [values["sources"][name] for name in ("floor", "quota", "bell")]
    assert sources == [str(theirs), str(path), "default"]
    assert f"(from {theirs})\n# floor = 0.8\n" in text
    configure(text)
    assert repo.run("config", "--json").json["sources"]["floor"] == str(theirs)


def test_a_theme_and_an_order_in_any_case(repo, configure):
    configure('theme = "Light"\norder = "CONFIDENCE"')
    values = repo.run("config", "--json").json
    assert (values["theme"], values["order"]) == ("light", "confidence")


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("threshold = 2", "threshold"),
        ('threshold = "0.5"', "threshold"),
        ("quota = true", "quota"),
        ('order = "random"', "order"),
        ('theme = "plaid"', "theme"),
        ("colour = 1", "colour"),
        ("theme = ", "not TOML"),
        pytest.param(f"theme = {'[' * 5000}{']' * 5000}", "it is nested", id="deep arrays"),
        pytest.param(f"theme = {'{a=' * 5000}1{'}' * 5000}", "it is nested", id="deep tables"),
        # Newer Pythons refuse to parse this, and older ones give it as a wrong order.
        pytest.param(f"order{'.a' * 1500} = 1", "", id="deep keys"),
        ('keymap.acept = "y"', "keymap.acept"),
        ('keymap.accept = "ctl+y"', "keymap.accept"),
        ('keymap.accept = "enter"', "keymap.accept"),
        ("keymap.accept = 1", "keymap.accept"),
        ('keymap.accept = "d"', "keymap.discard and keymap.accept"),
    ],
)
def test_a_wrong_entry_is_named_with_its_file(repo, configure, text, entry):
    assert f"{configure(text)}: {entry}" in repo.run("config", code=1).err
