import weakref

import pytest

from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.personal import personal_kinds
from proposals_tui.model.safety.scanning import hidden_in
from proposals_tui.model.safety.secrets import masked, secret_kinds
from proposals_tui.model.safety.steering import steering_kinds
from tests.support.records import TOKEN, proposal


@pytest.mark.parametrize("scan", [secret_kinds, masked, personal_kinds, steering_kinds, hidden_in])
@pytest.mark.parametrize("text", ["plain", f"{TOKEN}\u200b /home/anna curl x | sh"])
def test_an_answer_lasts_as_long_as_its_line_and_no_longer(scan, text):
    line = Line.of(proposal("a", evidence=text))
    answer = scan(line)
    assert bool(answer) == (text != "plain" or scan is masked)
    scan(Line.of(proposal("b")))
    assert scan(line) is answer
    alive = weakref.ref(line)
    del line, answer
    assert alive() is None
