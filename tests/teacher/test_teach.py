import logging
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

import nncorr
from nncorr.cli.main import main
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.splits import split_dev
from nncorr.teacher.encoder import PIECE, Teacher
from nncorr.teacher.teach import BLOCK

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def encoder(example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    characters = sorted(set("".join((example / "train.txt").read_text("utf-8").lower().split())))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    transformers.BertTokenizer({token: id for id, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def train(example):
    return (example / "train.txt").read_text("utf-8").splitlines()[:40]


RAW = [f"第{number}批电芯 OK" for number in range(2 * BLOCK + 5)]


@contextmanager
def interrupted_after_a_block(caplog):
    def interrupt(record):
        if record.getMessage().startswith("Saved"):
            raise KeyboardInterrupt
        return True

    logger = logging.getLogger("nncorr.teacher.teach")
    logger.addFilter(interrupt)
    try:
        with caplog.at_level(logging.DEBUG, logger.name), pytest.raises(KeyboardInterrupt):
            yield
    finally:
        logger.removeFilter(interrupt)


def test_the_command_writes_silver_that_fit_takes_without_the_dev_sentences(example, encoder, tmp_path):
    train, raw, silver = example / "train.txt", tmp_path / "raw.txt", tmp_path / "silver.txt"
    _, dev = split_dev(read_corpus(train).sentences)
    raw.write_text(f"{dev[0].text}\n\n电芯  需要静置。\n他说：{dev[1].text}\n浆料很稠\n", "gb18030")
    train = tmp_path / "train.txt"
    train.write_text((example / "train.txt").read_text("utf-8"), "gb18030")
    arguments = ["teach", train, "--raw", raw, "-o", silver, "--teacher", encoder, "--encoding", "gb18030"]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    assert f"Sentences: {len(dev)}," in result.stdout
    assert silver.read_text("utf-8").replace(" ", "") == "电芯需要静置。\n浆料很稠\n"
    assert sorted(tmp_path.iterdir()) == [raw, silver, train]
    fitted = nncorr.fit(example / "train.txt", recipe="cc", silver=silver)
    assert list(fitted.report.gold_sentences) == dev


def test_a_given_dev_set_is_scored_and_kept_out(train, encoder, tmp_path):
    dev = ["今天 天气 很 好"]
    report = nncorr.teach(train, ["今天天气很好！", "电芯"], tmp_path / "silver", dev=dev, teacher=encoder)
    assert [sentence.text for sentence in report.gold_sentences] == ["今天天气很好"]
    assert (tmp_path / "silver").read_text("utf-8").replace(" ", "") == "电芯\n"
    with pytest.raises(nncorr.NncorrError, match="can't judge"):
        nncorr.teach(dev, ["电芯"], tmp_path / "silver", dev=dev, teacher=encoder)


def test_one_sentence_leaves_nothing_to_score(train, encoder, tmp_path):
    assert nncorr.teach(train[:1], ["电芯"], tmp_path / "silver", teacher=encoder) is None


def test_an_interrupted_run_goes_on_and_gives_the_same_file(train, encoder, tmp_path, caplog):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    nncorr.teach(train, RAW, whole, teacher=encoder)
    with interrupted_after_a_block(caplog):
        nncorr.teach(train, RAW, resumed, teacher=encoder)
    assert not resumed.exists()
    with caplog.at_level(logging.INFO, "nncorr"):
        nncorr.teach(train, RAW, resumed, teacher=encoder)
    assert "Going on with the teacher" in caplog.text
    assert f"Labelling {len(RAW) - BLOCK} lines" in caplog.text
    assert resumed.read_bytes() == whole.read_bytes()
    assert sorted(tmp_path.iterdir()) == [resumed, whole]


@pytest.mark.parametrize("change", ["seed", "raw", "train"])
def test_unfinished_work_is_dropped_after_a_change(change, train, encoder, tmp_path, caplog):
    settings = {"train": train[:5], "raw": RAW, "output": tmp_path / "silver", "teacher": encoder, "seed": 0}
    with interrupted_after_a_block(caplog):
        nncorr.teach(**settings)
    relabelled = [line.replace(" ", "", 1) for line in train[:5]]
    settings[change] = {"seed": 1, "raw": ["电芯", *RAW[1:]], "train": relabelled}[change]
    caplog.clear()
    with caplog.at_level(logging.INFO, "nncorr"):
        nncorr.teach(**settings)
    assert "starts again" in caplog.text
    assert f"Labelling {len(RAW):,} lines" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\n \n", "no line to label"), (b"ok\n\xff\n", "line 2"), (None, "no such file")],
)
def test_the_raw_file_is_checked_before_the_teacher_is_loaded(content, message, train, tmp_path):
    raw = tmp_path / "raw.txt"
    if content:
        raw.write_bytes(content)
    with pytest.raises(nncorr.NncorrError, match=message):
        nncorr.teach(train, raw, tmp_path / "silver", teacher=tmp_path)


def test_bad_outputs_and_teachers_are_refused(train, tmp_path):
    raw = tmp_path / "raw.txt"
    raw.write_text("电芯\n", "utf-8")
    for output, message in [
        (raw, "same file"),
        ("-", "ordinary file"),
        (tmp_path / "out", "can't be loaded"),
    ]:
        with pytest.raises(nncorr.NncorrError, match=message):
            nncorr.teach(train, raw, output, teacher=tmp_path)
    assert list(tmp_path.iterdir()) == [raw]


def test_fine_tuning_teaches_boundaries_and_long_texts_stay_whole(example, encoder):
    gold = read_corpus(example / "train.txt").sentences
    teacher = Teacher(encoder)

    def wrong():
        found = teacher.segment([sentence.text for sentence in gold])
        return sum((a.gaps != b.gaps).sum() for a, b in zip(gold, found, strict=True))

    before = wrong()
    teacher.fit(gold)
    assert wrong() < before
    texts = ["", "电芯，😀\x00" * PIECE]
    assert [found.text for found in teacher.segment(texts)] == texts


def test_a_tokenizer_that_cannot_read_the_text_is_refused(train, encoder, tmp_path):
    transformers.BertModel.from_pretrained(encoder).save_pretrained(tmp_path / "bare")
    transformers.BertModel.from_pretrained(encoder).save_pretrained(tmp_path / "english")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abc"]
    transformers.BertTokenizer({t: id for id, t in enumerate(tokens)}).save_pretrained(tmp_path / "english")
    for name in ("bare", "english"):
        with pytest.raises(nncorr.NncorrError, match="can't read this text|can't be loaded"):
            nncorr.teach(train, ["电芯"], tmp_path / "silver", teacher=tmp_path / name)
    assert not (tmp_path / "silver").exists()


def test_a_half_precision_checkpoint_with_another_head_teaches(train, encoder, tmp_path):
    tagger = transformers.BertForTokenClassification.from_pretrained(encoder, num_labels=9)
    tagger.half().save_pretrained(tmp_path / "tagger")
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(tmp_path / "tagger")
    nncorr.teach(train, ["电芯需要静置"], tmp_path / "silver", teacher=tmp_path / "tagger")
    assert (tmp_path / "silver").read_text("utf-8").replace(" ", "") == "电芯需要静置\n"
