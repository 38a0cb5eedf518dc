from hypothesis import given
from hypothesis import strategies as st

from nncorr.runtime.batches import CHUNK, map_chunks


@given(
    sizes=st.lists(st.sampled_from([0, 5, 3000, CHUNK // 2, CHUNK - 1, CHUNK + 1]), max_size=12),
    threads=st.integers(1, 3),
)
def test_chunks_cover_the_texts_in_order_and_only_a_lone_text_is_too_long(sizes, threads):
    texts = ["字" * size for size in sizes]
    chunks = map_chunks(lambda chunk: sizes[chunk], texts, threads)
    assert [size for chunk in chunks for size in chunk] == sizes
    assert all(len(chunk) == 1 or 0 < sum(chunk) + len(chunk) <= CHUNK for chunk in chunks)
