import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if "NNCORR_DATA" not in os.environ:
        pytest.skip("NNCORR_DATA is not set")
    return Path(os.environ["NNCORR_DATA"]).resolve()
