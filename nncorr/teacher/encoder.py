"""The teacher: a pretrained encoder, fine-tuned to find word boundaries. Slow and accurate."""

import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.errors import NncorrError, require
from nncorr.progress import progress
from nncorr.text.characters import normalise
from nncorr.text.pieces import pieces
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation

DEFAULT_TEACHER = "google-bert/bert-base-chinese"
PIECE = 126
BATCH = 16
LABELLING_BATCH = 1024
"""In characters."""
MOST_UNKNOWN = 0.5
"""A tokenizer that lacks more than this share of the labelled characters can't teach."""
LEARNING_RATE = 1e-4
EPOCHS, MAX_EPOCHS, MIN_STEPS = 3, 10, 80
"""A small training set gets more epochs, until it has had MIN_STEPS updates."""

# The encoders' vocabularies lack some of the commonest Chinese punctuation.
_SPELLINGS = str.maketrans("“”‘’—…", "\"\"''-.")


class Teacher:
    """Reads one token a character, and scores the gaps before and after each."""

    def __init__(self, name: str | Path, seed: int = 0) -> None:
        self._torch = require("torch", "teacher", "The teacher")
        transformers = require("transformers", "teacher", "The teacher")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._torch.manual_seed(seed)
        self._name, self._seed = str(name), seed
        self._device = "cuda" if self._torch.cuda.is_available() else "cpu"
        self._halved = _has_bfloat16(self._torch)
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            # A checkpoint may be in half precision, which can't be trained, or have another task's head.
            self._encoder = transformers.AutoModelForTokenClassification.from_pretrained(
                name, num_labels=2, dtype=self._torch.float32, ignore_mismatched_sizes=True
            )
        except Exception as error:  # transformers, safetensors and torch each raise types of their own
            raise NncorrError(
                f"The teacher {str(name)!r} can't be loaded: {str(error).strip().partition(chr(10))[0]} "
                "Give --teacher a model name on huggingface.co, or a folder that holds one."
            ) from error
        self._encoder.to(self._device)

    def fit(self, sentences: Sequence[Segmentation], epochs: int = EPOCHS) -> None:
        """Fine-tune on the labelled gaps."""
        torch = self._torch
        self._check_vocabulary("".join(sentence.text for sentence in sentences))
        rows = [(s.text[a:b], s.gaps[a : b + 1]) for s in sentences for a, b in pieces(s.text, PIECE)]
        rng = random.Random(self._seed)
        epochs = min(MAX_EPOCHS, max(epochs, math.ceil(MIN_STEPS * BATCH / len(rows))))
        batches = []
        for _ in range(epochs):
            rows = sorted(rows, key=lambda row: len(row[0]) * rng.uniform(0.85, 1.15))
            epoch = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
            batches += rng.sample(epoch, len(epoch))
        self._encoder.float().get_input_embeddings().requires_grad_(False)
        optimizer = torch.optim.AdamW(self._encoder.parameters(), LEARNING_RATE, fused=True)
        warm_up = len(batches) / 10
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / warm_up, 1 - step / len(batches))
        )
        self._encoder.train()
        for batch in progress(batches, "Fine-tuning the teacher", unit="batch"):
            scores = self._scores([text for text, _ in batch])
            targets = np.full(scores.shape, UNKNOWN)
            for target, (text, gaps) in zip(targets, batch, strict=True):
                target[: len(text)] = np.stack([gaps[:-1], gaps[1:]], axis=1)
            wanted = torch.tensor(targets, device=self._device)
            known = wanted != UNKNOWN
            loss = torch.nn.functional.binary_cross_entropy_with_logits(scores[known], wanted[known].float())
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._encoder.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def save(self, folder: Path) -> None:
        """Write a folder that `Teacher(folder)` reads."""
        self._tokenizer.save_pretrained(folder)
        self._encoder.save_pretrained(folder)

    def segment(self, texts: Sequence[str]) -> list[Segmentation]:
        """Segment texts of any length."""
        return list(map(segmentation_of, texts, self.log_odds(texts)))

    def log_odds(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """For each gap of each text, the log-odds of a boundary: the mean of its two characters' views."""
        odds = [np.zeros(len(text) + 1, np.float32) for text in texts]
        rows = [(i, a, b) for i, text in enumerate(texts) for a, b in pieces(text, PIECE)]
        rows.sort(key=lambda row: row[1] - row[2])
        self._encoder.eval()
        if self._halved:  # spares converting the weights again for each batch
            self._encoder.bfloat16()
        with self._torch.inference_mode():
            start = 0
            while start < len(rows):
                _, first, last = rows[start]
                batch = rows[start : start + LABELLING_BATCH // (last - first + 2)]
                scores = self._scores([texts[i][a:b] for i, a, b in batch]).cpu().numpy() / 2
                for (i, a, b), row in zip(batch, scores, strict=True):
                    odds[i][a:b] += row[: b - a, 0]
                    odds[i][a + 1 : b + 1] += row[: b - a, 1]
                start += len(batch)
        return odds

    def _check_vocabulary(self, text: str) -> None:
        """An encoder that can't tell the characters apart would train without a murmur, and write junk."""
        tokenizer = self._tokenizer
        letters = "".join(character for character in text if character.isalpha() and not character.isascii())
        known = tokenizer.get_vocab()
        unknown = sum(token not in known for token in self._tokens(letters or text))
        specials = tokenizer.cls_token, tokenizer.sep_token, tokenizer.pad_token, tokenizer.unk_token
        if None in specials or unknown > MOST_UNKNOWN * len(letters or text):
            raise NncorrError(
                f"The teacher {self._name!r} can't read this text: its tokenizer lacks most of the "
                "characters as tokens, or its files are missing. Give --teacher a BERT-style encoder of the "
                f"text's language, such as {DEFAULT_TEACHER}, with its tokenizer files."
            )

    def _tokens(self, text: str) -> list[str]:
        tokens = [character.lower() for character in normalise(text).translate(_SPELLINGS)]
        return [token if token.isprintable() else self._tokenizer.unk_token for token in tokens]

    def _scores(self, texts: Sequence[str]) -> Any:
        """Log-odds of a boundary, [text, character, (before, after)]."""
        tokenizer = self._tokenizer
        ids = np.full((len(texts), max(map(len, texts)) + 2), tokenizer.pad_token_id)
        for row, text in zip(ids, texts, strict=True):
            row[: len(text) + 2] = tokenizer.convert_tokens_to_ids(
                [tokenizer.cls_token, *self._tokens(text), tokenizer.sep_token]
            )
        inputs = self._torch.tensor(ids, device=self._device)
        with self._torch.autocast(self._device, self._torch.bfloat16, enabled=self._halved):
            logits = self._encoder(inputs, attention_mask=inputs != tokenizer.pad_token_id).logits
        return logits[:, 1:-1].float()


def segmentation_of(text: str, log_odds: NDArray[np.float32]) -> Segmentation:
    """A boundary wherever one is likelier than none."""
    return Segmentation(text, (log_odds > 0).astype(np.uint8) * np.uint8(SPLIT)).slice(0, len(text))


def _has_bfloat16(torch: Any) -> bool:
    """Whether the hardware multiplies in bfloat16. Where it is emulated, it is slower than float32."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
