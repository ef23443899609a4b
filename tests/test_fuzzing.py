"""A short, seeded run of the fuzzers."""

import pytest
from fuzzing import FUZZERS


@pytest.mark.parametrize("name", FUZZERS)
def test_fuzzer(name):
    for seed in range(600):
        FUZZERS[name](seed)
