"""The JSON Lines that `nncorr segment --format jsonl` writes."""

import json
import re
from collections.abc import Iterator, Sequence

from nncorr.corpus.formats import Row, excerpt, numbered
from nncorr.errors import NncorrError

_SPACES = re.compile(r"\s*")
_SHAPE = 'Each line must be one object like {"text": "今天好", "words": ["今天", "好"]}.'


def read_jsonl(lines: Sequence[str], name: str) -> Iterator[Row]:
    """Offsets may be in any unit, or stale after an edit, so the words are found in the text instead."""
    for number, line in numbered(lines):
        place = f"{name}, line {number}"
        try:
            record = json.loads(line.strip())
        except (ValueError, RecursionError) as error:
            raise NncorrError(f"{place}: not JSON ({getattr(error, 'msg', error)}). {_SHAPE}") from None
        words = record.get("words") if isinstance(record, dict) else None
        if words is None and isinstance(record, dict):
            raise NncorrError(
                f'{place}: there is nothing under "words"; the keys are {list(record)!r:.80}. '
                f"Spans and tags, as labelling tools export them, aren't read. {_SHAPE}"
            )
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            raise NncorrError(f'{place}: there is no list of strings under "words". {_SHAPE}')
        text = record.get("text", "".join(words))
        if not isinstance(text, str):
            raise NncorrError(f'{place}: "text" isn\'t a string. {_SHAPE}')
        unknown, characters = record.get("unknown", []), len("".join(text.split()))
        if not isinstance(unknown, list) or not all(type(i) is int and 0 < i < characters for i in unknown):
            raise NncorrError(f'{place}: "unknown" must list whole numbers from 1 to {characters - 1}.')
        yield Row(number, _aligned(" ".join(words).split(), text, place), unknown)


def _aligned(words: list[str], text: str, place: str) -> list[str]:
    """The words with the text's whitespace between them."""
    tokens = []
    position = 0
    for word in words:
        if not text.startswith(word, position) and (spaces := _SPACES.match(text, position)):
            tokens.append(spaces[0])
            position = spaces.end()
        if not text.startswith(word, position):
            raise NncorrError(
                f"{place}: the next word is {excerpt(word)}, but the text goes on with "
                f'{excerpt(text[position:])}. Make "words" spell "text".'
            )
        tokens.append(word)
        position += len(word)
    rest = text[position:]
    if rest.strip():
        raise NncorrError(f'{place}: no word covers {excerpt(rest)}. Make "words" spell "text".')
    return [*tokens, rest]
