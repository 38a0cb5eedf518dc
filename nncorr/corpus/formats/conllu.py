"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator, Sequence

from nncorr.corpus.formats import Row, excerpt, numbered
from nncorr.errors import NncorrError

TOKEN = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?\t([^\t]+)")


def read_conllu(lines: Sequence[str], name: str) -> Iterator[Row]:
    """The words are the FORM column. A multiword token stands for its parts; empty nodes are left out."""
    words: list[str] = []
    start = previous = covered = 0
    for number, line in numbered(lines):
        line = line.lstrip()
        if line.startswith("#"):
            continue
        token = TOKEN.match(line)
        if not token:
            raise NncorrError(
                f"{name}, line {number}: expected CoNLL-U's word number, a tab and the word, but found "
                f"{excerpt(line)}. Mend the line, or name another format with --corpus-format."
            )
        first, last, empty_node, form = token.groups()
        if empty_node:
            continue
        if int(first) <= previous:
            yield Row(start, words)
            words, covered = [], 0
        if not words:
            start = number
        if int(first) > covered or not words:
            words.append(form.strip())
            covered = int(last or first)
        previous = int(first) - bool(last)
    yield Row(start, words)
