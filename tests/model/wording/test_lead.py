import pytest

from proposals_tui.model.wording.lead import advice_first, advice_sentence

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
        (STORY + "Use a key. " + STORY * 6, None),
        (STORY * 7 + "Use a key.", 8),
        (
            STORY + "A note went into step 2 of the guide to warn that two agents flag it and one should go.",
            None,
        ),
        (
            "When showing grouped data of any kind and any length, organise the output by group. Use bold.",
            None,
        ),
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


@pytest.mark.parametrize(
    ("rest", "mended"),
    [
        ("A lock held. Use a key, or it fails.", "Use a key, or it fails. We hung. A lock held."),
        ("A retry ran. This worked, so retry twice.", "Retry twice. We hung. A retry ran. This worked."),
        ("open() gives a handle. Always close it.", "open() gives a handle. Always close it. We hung."),
        (
            "pay() fails open: all of its errors pass. Never trust it.",
            "pay() fails open. Never trust it. We hung. pay() fails open: all of its errors pass.",
        ),
        (
            "CI has a cache. If it is cold, tests fail, so warm up.",
            "CI has a cache. If it is cold, tests fail, so warm up. We hung.",
        ),
        ("Always test this route.", "Always test this route. We hung."),
        ("Never do this.", None),
        ("Use a lock instead.", None),
        ("It gives a handle. Always close it.", None),
    ],
)
def test_advice_goes_first_only_with_what_it_refers_to(rest, mended):
    insight = f"We hung. {rest}"
    assert advice_first(insight, rest.count(". ") + 2, 80) == mended
