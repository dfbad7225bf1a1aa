import pytest


def test_config_prints_a_file_that_gives_the_same_values(repo, configure):
    path = configure('\ufefftheme = "light"\r\nquota = 9\r\n[keymap]\r\naccept = ["y", "f2"]')
    values = repo.run("config", "--json").json
    assert (values["path"], values["theme"], values["quota"], values["floor"]) == (str(path), "light", 9, 0.5)
    assert values["keymap"]["accept"] == ["y", "f2"]
    configure(repo.run("config").out)
    assert repo.run("config", "--json").json == values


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
        ('keymap.acept = "y"', "keymap.acept"),
        ('keymap.accept = "ctl+y"', "keymap.accept"),
        ('keymap.accept = "enter"', "keymap.accept"),
        ("keymap.accept = 1", "keymap.accept"),
        ('keymap.accept = "d"', "keymap.discard and keymap.accept"),
    ],
)
def test_a_wrong_entry_is_named_with_its_file(repo, configure, text, entry):
    assert f"{configure(text)}: {entry}" in repo.run("config", code=1).err
