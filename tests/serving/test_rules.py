import random

import numpy as np
import pytest

from nncorr.kernels import rules as rule_kernel
from nncorr.serving.graph.rules import rule_constraints
from nncorr.text.characters import code_points, symbol_table
from nncorr.text.rules import RULES

PIECES = [
    *"aZ1１2.,，:：'’@/?-_()[]% \r\n。…字é\u0301\u200d\xad\u0600\u094dक👩🇨\x00\x1f\x7f",
    *["http://", "www.", ".com", "000", "1234", "a@b.cn"],
    *[*"CTk+#&^²－、", "++", "2020", "-11", "09:30", "5kg", ".NET", ".txt", "Mr", "U.", "__", "010-12345678"],
]


@pytest.mark.parametrize("names", [RULES, (), *((name,) for name in RULES)])
def test_re2_and_the_kernel_agree(names):
    text = "\n" + "".join(random.Random(0).choices(PIECES, k=100_000)) + "\n"
    found = rule_constraints(symbol_table()[code_points(text)].astype(np.int32), names).numpy()
    assert np.array_equal(found[1:], rule_kernel.rule_constraints(text, names)[1:-1])
