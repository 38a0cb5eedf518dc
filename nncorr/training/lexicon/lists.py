"""A job's word lists. Counting labelled sentences into them teaches a model with no training."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from nncorr.corpus.splits import fold_numbers
from nncorr.kernels.word_table import WordTable, word_table
from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import Model, Network
from nncorr.text.characters import as_read, variant_table
from nncorr.text.word_list import WordList, listable
from nncorr.training.data.batches import WordValues, word_values
from nncorr.training.data.examples import Example, Sample
from nncorr.training.data.partial import complete
from nncorr.training.job import Job
from nncorr.training.lexicon.attributes import LABELLED, LEXICON, USER_WORD
from nncorr.training.lexicon.counts import LIST_FOLDS, count_words, counts_of, labelled_list
from nncorr.training.lexicon.discovery import find_new_words


class WordLists:
    """A starting model with the job's lexicon, to which any of the job's sentences can be added."""

    def __init__(self, job: Job, start: Model) -> None:
        network = start.scorer
        assert isinstance(network, Network)
        lists = list(network.lists)
        own = listable(as_read("\n".join(job.lexicon), network.variants).split("\n"))
        found = find_new_words([as_read(text, network.variants) for text in job.raw])
        lists[LEXICON] = WordList.of(found | lists[LEXICON].as_dict() | dict.fromkeys(own, USER_WORD))
        self.network = replace(network, lists=tuple(lists))
        self.start = job.over_base(
            Model(
                start.recipe,
                start.scheme,
                self.network,
                start.transitions,
                rules=job.rules,
                counts=start.counts,
            )
        )
        self._job, self._encoder = job, Encoder(job.rules, None)
        self._inherited, self._earlier = lists[LABELLED].as_dict(), counts_of(start)

    def learn(self, examples: list[Example], description: str = "") -> Model:
        """The starting weights, with these sentences counted."""
        return self.count(complete(examples, self.start))[0] if examples else self.start

    def count(self, examples: list[Example]) -> tuple[Model, Sample, WordValues]:
        """Count the job's silver sentences and these. Also gives them as training must see them."""
        parts = [[example.gold.text for example in part] for part in (self._job.silver, examples)]
        sample = Sample(self._job.silver + examples, self._encoder)
        folds = np.concatenate([fold_numbers(texts, LIST_FOLDS) for texts in parts])[sample.sentence]
        codes = variant_table(self.network.variants)[sample.encoded.codes]
        values = word_values(self._table, codes)
        counted = count_words(codes, sample.gaps, folds, values, self._earlier)
        listed, counts = labelled_list(counted, self._inherited)
        network = replace(self.network, lists=(listed, *self.network.lists[1:]))
        return replace(self.start, scorer=network, counts=counts), sample, values

    @cached_property
    def _table(self) -> WordTable:
        return word_table(self.network.lists)
