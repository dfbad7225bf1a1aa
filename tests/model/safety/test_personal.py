import pytest

from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.personal import anonymise, anonymise_record, personal_kinds
from tests.support.records import proposal


def kinds(text):
    return personal_kinds(Line.of(proposal("a", evidence=text)))


@pytest.mark.parametrize(
    "path",
    [
        "/Users/anna/x/y", "/home/j.mueller/x/y", r"C:\Users\anna\x\y", r"c:\\users\\anna\\x\\y",
        "/mnt/c/Users/anna/x/y", "/c/Users/anna/x/y", "C:/Users/Anna Berg/x/y", "file:///Users/jörg/x/y",
        "/var/home/anna/x/y", r"\\wsl$\Ubuntu\home\anna\x\y", "/home/an\u200bna/x/y",
        "/home/anna@corp.de/x/y",
    ],
)  # fmt: skip
@pytest.mark.parametrize("template", ["{}", "at f ({}:3)", "PATH=/bin:{}", "见{}", "`{}`."])
def test_a_home_folder_becomes_a_tilde(path, template):
    assert kinds(template.format(path))[0] == "a home folder"
    assert anonymise(template.format(path)) == template.format("~/x/y")


@pytest.mark.parametrize("address", ["anna@posteo.de", "a.o'neil+ci@mail.firma.co.uk", "jörg@müller.de"])
@pytest.mark.parametrize(
    "template", ["Ask {}.", "Anna <{}>", "mailto:{}", "联系{}谢谢", "'{}'", "{}: bounced"]
)
def test_an_address_is_masked(address, template):
    assert kinds(template.format(address)) == ["an email address"]
    assert anonymise(template.format(address)) == template.format("<email>")
    assert not kinds(template.format("<email>"))


@pytest.mark.parametrize(
    "text",
    [
        "git@github.com:org/repo.git and deploy@host.de:/srv and ssh anna@build.firma.de",
        "pkg@1.2.3 @scope/pkg@latest react@18.x actions/checkout@v4 logo@2x.png agent-proposed@W1",
        "user@example.com anna@mail.example.org a@b.test you@company.com getty@tty1.service",
        "noreply@github.com 123+anna@users.noreply.github.com",
        "postgres://app:pw@db.firma.de/shop https://anna@host.de/repo",
        "/home/runner/work /home/user/x /home/node/app /Users/Shared/x /Users/you/x C:\\Users\\Public",
        "/home/$USER/x /Users/<name>/x C:\\Users\\%USERNAME%\\x /Users/NAME/x /Users/.../x ~/x",
        "src/home/page.tsx ./home/hero/a.ts app/(shop)/home/hero @/home/hero /home/page.tsx",
        "https://host.de/home/anna GET /Users/anna /users/anna/posts /api/Users/anna /Users/42 /Users/:id",
    ],
)
def test_not_personal(text):
    assert not kinds(text)
    assert anonymise(text) == text


def test_a_record_stays_valid_and_keeps_its_id():
    record = proposal("anna@posteo.de", file_paths=["/home/anna/a.py", "keys/anna@posteo.de"])
    after = Line.of(anonymise_record(record))
    assert (after.id, after.paths) == ("anna@posteo.de", ["~/a.py", "keys/<email>"])
    assert not after.proposal_faults
