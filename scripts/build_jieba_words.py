"""Write the words of jieba's dictionary that the general model can't tell. Needs the extra `peers`.

Run it when the general model's variants change: python scripts/build_jieba_words.py
"""

from importlib.resources import files

import nncorr
from nncorr.files.atomic import write_text
from nncorr.text.characters import as_read
from nncorr.text.word_list import LONGEST, SHORTEST
from nncorr.vocabulary.known import MORE_WORDS

HEADER = "# From jieba 0.42.1's dict.txt (MIT licence, Sun Junyi), by scripts/build_jieba_words.py."

if __name__ == "__main__":
    variants = nncorr.load().model.scorer.variants
    words = {line.split()[0] for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()}
    more = [w for w in words if len(w) > LONGEST or (len(w) >= SHORTEST and as_read(w, variants) != w)]
    write_text(MORE_WORDS, "\n".join([HEADER, *sorted(more), ""]))
