from hypothesis import given
from hypothesis import strategies as st

from nncorr.text.pieces import pieces


@given(st.text("甲乙。， \n"), st.integers(1, 10))
def test_pieces_cover_the_text_within_the_limit(text, limit):
    spans = list(pieces(text, limit))
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(0 < end - start <= limit for start, end in spans)


def test_a_piece_ends_at_its_last_pause():
    assert list(pieces("甲，乙。丙丁戊己庚辛壬", 5)) == [(0, 4), (4, 9), (9, 11)]


def test_a_text_that_fits_is_one_piece():
    assert list(pieces("甲，乙", 3)) == [(0, 3)]
