import pytest

from proposals_tui.model.wording.matching import TextIndex

RETRY = "Set max_retry_count in the config"
TEXTS = [RETRY, "Pin the image in the config", "캐시는 Redis를 사용한다", "배포 전에 테스트를 실행한다"]


@pytest.fixture
def index():
    index = TextIndex()
    for text in TEXTS:
        index.add(text)
    return index


@pytest.mark.parametrize(("query", "share"), [("maxRetryCount", 1), ("walrus", 0), ("", 0), ("?!", 0)])
def test_the_share_of_a_query_that_a_text_holds(index, query, share):
    assert index.share_held(query, RETRY) == share


def test_a_rare_word_is_the_larger_share(index):
    assert index.share_held("retry config", "retry") > 4 / 9 + 0.01  # it has 4 of the 9 grams


@pytest.mark.parametrize(("query", "text"), [("캐시", TEXTS[2]), ("redis", TEXTS[2]), ("테스트", TEXTS[3])])
def test_a_word_is_found_under_its_korean_particle(index, query, text):
    assert index.candidates(query) == [text]
    assert index.share_held(query, text) == 1
