import pytest

from proposals_tui.model.wording.lead import advice_sentence

STORY = "During wave 2 the gateway was slow, and several charges timed out although they had gone through. "


@pytest.mark.parametrize(
    ("insight", "number"),
    [
        (STORY + "Always retry with the same key.", 2),
        (STORY + "The key is random. Debounce the handler.", 3),
        (STORY + "The key is random; use the order's id.", 2),
        (STORY + "If a charge times out, first check the ledger.", 2),
        (STORY + "Callers must pass a key.", 2),
        (STORY + "I had to retry. Then the tests passed.", None),
        ("It hung, so we looked. Use a key. " + STORY + "Never guess.", None),
        ("Always retry with the same key. " + STORY + "Never guess.", None),
        (
            "The gateway is slow, and a charge that times out is often paid for already. Use a key.",
            None,
        ),
    ],
)
def test_the_advice_is_chosen_only_after_a_story_and_past_the_cut(insight, number):
    assert advice_sentence(insight, 80) == number
