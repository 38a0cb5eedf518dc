"""What `nncorr words` does for Python jieba, as the table in docs/words.md. Needs the extra `peers`."""

import logging
from collections import Counter
from collections.abc import Sequence

import click
import jieba

import nncorr
from nncorr.cli import options
from nncorr.corpus.reading import read_corpus
from nncorr.text.segmentation import Segmentation
from nncorr.vocabulary.words import Word


@click.command(help=__doc__)
@click.argument("raw")
@click.argument("gold")
@options.model
@click.option("-n", default=500, show_default=True, help="How many words to list.")
def main(raw: str, gold: str, model: str | None, n: int) -> None:
    jieba.setLogLevel(logging.WARNING)
    sentences = [sentence.squeezed() for sentence in read_corpus(gold).sentences]
    words = nncorr.words(raw, n, model)
    before, after = jieba_f1(sentences, []), jieba_f1(sentences, words)

    text = "\n".join(sentence.text for sentence in sentences)
    as_word = Counter(word for sentence in sentences for word in sentence.words())
    right = [2 * as_word[found.word] > text.count(found.word) for found in words if found.word in text]
    print("| jieba's F1 | With the list | Gain | Listed words in the text | Mostly gold words there |")
    print("|--:|--:|--:|--:|--:|")
    share = sum(right) / len(right)
    print(f"| {before:.2f} | {after:.2f} | {after - before:+.2f} | {len(right)} | {share:.0%} |")


def jieba_f1(gold: Sequence[Segmentation], words: Sequence[Word]) -> float:
    """The word F1 of jieba with these words added."""
    tokenizer = jieba.Tokenizer()
    for found in words:
        tokenizer.add_word(found.word, found.frequency)
    right = total = 0
    for sentence in gold:
        spans = {(start, end) for _, start, end in tokenizer.tokenize(sentence.text)}
        right += len(spans & set(sentence.spans()))
        total += len(spans) + len(sentence.spans())
    return 200 * right / total


if __name__ == "__main__":
    main()
