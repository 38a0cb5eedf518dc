from hypothesis import given
from hypothesis import strategies as st

from nncorr.kernels.word_table import by_start, find_words, word_table
from nncorr.text.characters import code_points
from nncorr.text.word_list import WordList

LETTERS = "云仓a𠮷"


@given(
    words=st.dictionaries(st.text(LETTERS, min_size=1, max_size=5), st.integers(1, 2**32 - 1), max_size=20),
    text=st.text(LETTERS + " ", max_size=30),
    copies=st.sampled_from([1, 1, 150]),
)
def test_the_search_finds_what_trying_every_word_does(words, text, copies):
    text *= copies
    found = find_words(word_table([WordList.of(words)]), code_points(text))
    expected = sorted(
        [start, len(word), value]
        for word, value in words.items()
        for start in range(len(text))
        if text.startswith(word, start)
    )
    assert by_start(found, len(text)).tolist() == expected
