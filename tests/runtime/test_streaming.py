import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import TEXTS, tiny_model

import nncorr
from nncorr.errors import NncorrError
from nncorr.runtime.output.streaming import LineFormatter, write_batches

LINES = st.lists(TEXTS.map(lambda text: text.replace("\n", "")), min_size=1, max_size=5)
CODECS = {"codepoint": ("utf-32-le", 4), "utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}


@pytest.fixture(scope="module")
def segmenter():
    return nncorr.load()


def formatted(segmenter, lines, **options):
    return b"".join(LineFormatter(segmenter, **options)(lines)).decode()


def pairs_joined(text):
    """JSON reads two lone surrogates that happen to be a pair as one character."""
    return json.loads(json.dumps(text))


@given(lines=LINES, presegmented=st.booleans())
def test_text_has_each_lines_words(segmenter, lines, presegmented):
    words = (segmenter.correct(line.split()) if presegmented else segmenter(line) for line in lines)
    expected = "".join(" ".join(line) + "\n" for line in words).encode("utf-8", "backslashreplace")
    assert formatted(segmenter, lines, presegmented=presegmented) == expected.decode()


@pytest.mark.parametrize("unit", CODECS)
@settings(max_examples=60)
@given(lines=LINES, confidence=st.booleans())
def test_jsonl_agrees_with_the_python_interface(segmenter, unit, lines, confidence):
    codec, size = CODECS[unit]
    output = formatted(segmenter, lines, jsonl=True, unit=unit, confidence=confidence)
    for line, record in zip(lines, map(json.loads, output.splitlines()), strict=True):
        assert list(record) == ["text", "words", "offsets", *["confidence"] * confidence]
        assert [record["text"], record["words"]] == pairs_joined([line, segmenter(line)])
        data = line.encode(codec, "surrogatepass")
        slices = [data[start * size : end * size] for start, end in record["offsets"]]
        assert slices == [word.encode(codec, "surrogatepass") for word in segmenter(line)]
        if confidence:
            expected = [chance for token, chance in segmenter.confidence(line) for _ in token.split()]
            assert record["confidence"] == pytest.approx(expected, abs=1e-3)


def test_jsonl_has_room_for_its_worst_case(segmenter):
    line = "\x01。" * 60_000
    records = formatted(segmenter, ["", line, ""], jsonl=True, unit="utf-8", confidence=True).splitlines()
    assert json.loads(records[1])["offsets"][-1] == [239_997, 240_000]
    assert json.loads(records[0]) == {"text": "", "words": [], "offsets": [], "confidence": []}


def test_presegmented_offsets_count_in_the_text_without_separators(segmenter):
    record = json.loads(formatted(segmenter, ["重 启  edge proxy"], jsonl=True, presegmented=True))
    assert record["text"] == "重启edge proxy"
    assert record["offsets"][-1] == [7, 12]


@pytest.mark.parametrize("threads", [1, 3])
def test_batches_keep_their_order_and_are_not_read_far_ahead(threads):
    file = io.BytesIO()

    def batches():
        for number in range(60):
            assert number - file.getvalue().count(b"\n") <= 2 * threads
            yield [f"{number}" + " " * (number % 7 == 0) * 100_000]

    write_batches(LineFormatter(nncorr.Segmenter(tiny_model())), batches(), file, threads)
    assert file.getvalue().split() == [b"%d" % number for number in range(60)]


@pytest.mark.parametrize("threads", [1, 3])
def test_nothing_is_written_after_a_failure(threads):
    segmenter, file = nncorr.Segmenter(tiny_model(base="callable"), lambda text: [text.lower()]), io.BytesIO()
    with pytest.raises(NncorrError, match="don't spell"):
        write_batches(LineFormatter(segmenter), [["a"], ["B"], *[["c"]] * 20], file, threads)
    assert file.getvalue() == b"a\n"
