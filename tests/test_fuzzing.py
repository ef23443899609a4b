"""A short, seeded run of the core's fuzzer."""

import pytest
from fuzzing import Draws, fuzz


@pytest.mark.no_cover
def test_the_core_withstands_the_fuzzer():
    for seed in range(300):
        fuzz(seed)


def test_the_fuzzer_reports_an_error_from_valid_arguments():
    with pytest.raises(ValueError, match="invalid literal"):
        Draws(0).attempt(lambda: int("x"))
