"""Counting by structure: count, count_by, marginals, sample and possible, by every way there is."""

import itertools
import json
import math
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import scipy.stats
from conftest import TARGETS
from models import KNUTH, brute_force, dominoes, forced, partitions, queens, random_problem

from dlx_sudoku import InputError, Problem, SearchTimeout, Tiling
from dlx_sudoku.runtime import job as jobs
from dlx_sudoku.search import components
from dlx_sudoku.search.algorithms.backtracking import remote, sampling
from dlx_sudoku.search.algorithms.sweep import passes, plan
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.questions import marginals
from dlx_sudoku.search.questions.sampling import Sampling
from dlx_sudoku.search.tally import Count, portfolio_for

DOMINOES_12 = 53_060_477_521_960_000
DOMINOES_16 = 2_444_888_770_250_892_795_802_079_170_816


@pytest.fixture(params=["python", TARGETS[-1]])
def either_engine(request, use):
    """The sweep has no kernels, so one target stands for all."""
    use(request.param)
    return request.param


@pytest.fixture
def small_components(monkeypatch):
    """Components of a few options are otherwise joined."""
    monkeypatch.setattr(components, "TINY_COMPONENT", 1)


def random_cases(count):
    """Problems with every feature of the model, and their solutions."""
    for seed in range(count):
        rng = random.Random(seed)
        problem = random_problem(rng, 10, rng.choice([3, 5, 8]), weighted=seed % 3 == 0)
        if seed % 4 == 0:
            labels = list(problem.options)
            problem = problem.given(include=rng.sample(labels, 1), exclude=rng.sample(labels, 1))
        yield rng, problem, list(problem.solutions())


def check_questions(rng, problem, solutions):
    held = Counter(label for solution in solutions for label in solution)
    scale = rng.choice([1, 1, 10**25])
    amounts = {k: rng.randint(-4, 4) * scale for k in problem.options if rng.random() < 0.8}
    totals = Counter(sum(amounts.get(label, 0) for label in solution) for solution in solutions)
    assert list(problem.count_by(amounts).items()) == sorted(totals.items())
    assert problem.count_by() == Counter(map(len, solutions))
    assert problem.marginals() == {label: held[label] for label in problem.options}
    assert problem.possible() == set(held)


def side_by_side(*problems):
    options = [[(k, i) for i in o] for k, p in enumerate(problems) for o in p.options.values()]
    primary = [(k, item) for k, problem in enumerate(problems) for item in problem.primary]
    secondary = [(k, item) for k, problem in enumerate(problems) for item in problem.secondary]
    return Problem(options, primary=primary, secondary=secondary)


def three_boards():
    board = dominoes(10, 20).options
    return Problem({(k, n): [(k, i) for i in board[n]] for k in range(3) for n in board})


def test_the_sweep_matches_brute_force(either_engine, small_components):
    for rng, problem, solutions in random_cases(40 if either_engine == "python" else 120):
        assert sorted(solutions) == brute_force(problem)
        problem = forced(problem, "sweep")
        assert problem.count() == len(solutions)
        check_questions(rng, problem, solutions)
        assert set(problem.sample(5)) <= set(solutions)


@pytest.mark.parametrize(
    "algorithms", [("sweep",), ("backtracking", "probing"), ("learning", "probing", "backtracking")]
)
def test_halving_and_listing_match_the_search(either_engine, small_components, algorithms):
    for rng, problem, solutions in random_cases(25):
        problem = forced(problem, *algorithms, memory=270)
        assert problem.count(memo_bytes=rng.choice([1, 300, 500])) == len(solutions)
        check_questions(rng, problem, solutions)
        assert set(drawn := problem.sample(5)) <= set(solutions)
        assert len(drawn) == 5 * bool(solutions)


def test_learning_alone_answers_where_there_are_few_solutions():
    problem, held = forced(queens(6), "learning"), queens(6).marginals()
    assert (problem.count(), problem.count_by(), problem.marginals()) == (4, {6: 4}, held)
    assert set(problem.sample(99, seed=1)) == set(queens(6).solutions())


def test_each_rank_is_another_solution(either_engine, monkeypatch):
    monkeypatch.setattr(Sampling, "draw_ranks", lambda _, total: range(total))
    for problem in (
        partitions(6, [1, 2, 3]),
        queens(5, bounds={("r", 0): (0, 2), ("c", 1): (0, 1)}),
    ):
        expected = sorted(problem.solutions())
        for algorithm in ("sweep", "backtracking"):
            assert sorted(forced(problem, algorithm).sample(len(expected))) == expected


@pytest.mark.parametrize("memory", [10**9, 600])
def test_samples_of_components_and_of_halves_are_uniform(small_components, memory):
    problem = side_by_side(dominoes(3, 4), queens(5), dominoes(1, 2))
    drawn = Counter(forced(problem, "sweep", memory=memory).sample(3000, seed=1))
    assert drawn.keys() == set(problem.solutions())
    assert scipy.stats.chisquare(list(drawn.values())).pvalue > 0.001
    assert forced(side_by_side(dominoes(3, 3), queens(5)), "sweep").sample(3) == []
    assert forced(dominoes(1, 100), "sweep").sample(2) == [tuple(range(0, 99, 2))] * 2


def test_a_wide_problem_without_a_solution_is_not_cut_up_for_ever():
    board = forced(dominoes(20, 20, without=[(0, 0), (19, 19)]), memory=10_000)
    assert (board.sample(1, timeout=60), board.count_by(timeout=60)) == ([], {})


@pytest.mark.parametrize(
    "problem",
    [
        Tiling("4x30", ["#", "##"], copies=(0, None)).problem(),
        side_by_side(queens(4), dominoes(6, 8)),
        queens(9).given(include=[1]),
    ],
)
def test_a_seed_gives_the_same_samples_on_any_threads(problem, monkeypatch):
    monkeypatch.setattr(passes, "SHARED_FROM", 64)
    monkeypatch.setattr(sampling, "PROBING_STEPS", 1)
    expected = problem.sample(4, seed=7, workers=1)
    assert problem.sample(4, seed=7, workers=3) == expected
    for solution in expected:
        problem.verify(solution)


def test_layers_that_do_not_fit_are_made_again():
    problem, reports = dominoes(8, 12), ([], [])
    ample, tight = (forced(problem, "sweep", memory=memory) for memory in (10**9, 40_000))
    assert tight.marginals(progress=reports[0].append) == ample.marginals(
        progress=reports[1].append
    )
    assert reports[0][-1].nodes > 1.5 * reports[1][-1].nodes
    assert tight.sample(20, seed=1) == ample.sample(20, seed=1)
    by_search = forced(dominoes(6, 8), "backtracking").sample(20, seed=1)
    assert len(set(by_search) - set(forced(dominoes(6, 8), "sweep").sample(20, seed=1))) == 20


def test_a_sweep_that_starts_over_gives_the_same_answers(monkeypatch):
    problem = forced(dominoes(8, 8), "sweep")
    expected = problem.marginals()
    monkeypatch.setattr(plan, "LEAST_GAIN", -1)
    monkeypatch.setattr(plan, "STATES_PER_ROUND", 0.2)
    assert problem.marginals() == expected


def test_a_sweep_goes_on_where_probes_miss_the_solutions(monkeypatch):
    monkeypatch.setattr(sampling.Sampler, "_estimate_nodes", lambda *_: 2000)
    monkeypatch.setattr(sampling, "PROBING_STEPS", 0)
    assert dominoes(12, 12).count_by(timeout=60) == {72: DOMINOES_12}
    by_sweep = forced(dominoes(12, 12), "sweep").sample(3, seed=1)
    assert dominoes(12, 12).sample(3, seed=1, timeout=60) == by_sweep


def test_monomers_and_dominoes_by_the_number_of_dominoes():
    problem = Tiling("3x3", {"one": "#", "two": "##"}, copies=(0, None)).problem()
    amounts = {label: 1 for label in problem.options if label.piece == "two"}
    assert problem.count_by(amounts) == {0: 1, 1: 12, 2: 44, 3: 56, 4: 18}


def test_every_question_on_a_vast_problem():
    problem = dominoes(16, 16)
    held = problem.marginals()
    assert problem.count(timeout=60) == DOMINOES_16 == 2 * held[0]
    assert sum(held.values()) == 128 * DOMINOES_16
    assert problem.count_by() == {128: DOMINOES_16}
    samples = problem.sample(400, seed=1)
    assert abs(sum(2 in sample for sample in samples) / 400 - held[2] / DOMINOES_16) < 0.1
    problem.verify(samples[0])


def test_where_the_sweep_loses_the_answers_are_the_same():
    problem = queens(11)
    assert problem.count_by({k: k // 11 for k in range(121)}) == {55: 2680}
    assert list(problem.marginals().values())[:11] == [
        96,
        219,
        209,
        295,
        346,
        350,
        346,
        295,
        209,
        219,
        96,
    ]


def test_possible_on_a_board():
    # A domino on two cells of one color leaves the colors unequal, which backtracking cannot see.
    board = dominoes(12, 12)
    options = {**board.options, "odd": [(5, 5), (6, 6)]}
    assert Problem(options).possible(timeout=60) == set(board.options)
    assert dominoes(12, 12, without=[(0, 0), (11, 11)]).possible(timeout=60) == set()


def test_independent_parts_are_multiplied():
    problem = side_by_side(queens(10), queens(11), queens(9), queens(10), dominoes(12, 12))
    assert problem.count(timeout=60) == 724 * 2680 * 352 * 724 * DOMINOES_12
    assert side_by_side(queens(30), queens(3)).count(timeout=60) == 0


def test_components_with_vast_counts_are_sampled_by_their_sweeps():
    problem = side_by_side(dominoes(12, 16), dominoes(12, 18))
    assert problem.sample(2, seed=1, timeout=60) == forced(problem, "sweep").sample(2, seed=1)


def test_a_sweep_that_does_not_fit_branches():
    reports, problem = [], forced(dominoes(12, 12), "sweep")
    assert problem.count(memo_bytes=60_000, progress=reports.append) == DOMINOES_12
    assert reports[-1].nodes > 2 * 12**2 * math.comb(12, 6) // 4


def count_awhile(problem, path, rounds, **more):
    """Count for so many rounds, and then stop as a timeout would. Return the count if it ends."""
    reports = []

    def stop(progress):
        reports.append(progress)
        if len(reports) == rounds and progress.fraction < 1:
            raise SearchTimeout("stopped")

    with suppress(SearchTimeout):
        return forced(problem, "sweep").count(checkpoint=path, progress=stop, **more)


@pytest.fixture
def short_rounds(small_components, monkeypatch):
    """Each round is one batch of the sweep, whatever the clock says."""
    monkeypatch.setattr(jobs, "ROUND_SECONDS", 0)


@pytest.mark.parametrize(
    ("problem", "total", "rounds", "memo_bytes"),
    [
        (dominoes(8, 8), 12_988_816, 6, 10**9),
        (dominoes(8, 8), 12_988_816, 150, 9000),
        (side_by_side(dominoes(6, 6), dominoes(8, 8)), 6728 * 12_988_816, 8, 10**9),
    ],
)
def test_a_checkpoint_keeps_a_sweep_that_is_under_way(
    short_rounds, tmp_path, problem, total, rounds, memo_bytes
):
    runs = (count_awhile(problem, tmp_path / "c", rounds, memo_bytes=memo_bytes) for _ in range(60))
    assert [next(runs), next(runs), next(filter(None, runs))] == [None, None, total]
    assert "sweep" not in json.loads((tmp_path / "c").read_text())


@pytest.mark.parametrize("parts", [1, 2])
def test_work_that_was_planned_in_another_way_is_done_again(
    short_rounds, monkeypatch, tmp_path, parts
):
    problem = side_by_side(*[dominoes(8, 8), dominoes(2, 2)][:parts])
    assert count_awhile(problem, tmp_path / "c", 15) is None
    monkeypatch.setattr(plan, "MOST_GROUPS", 2)
    monkeypatch.setattr(components, "TINY_COMPONENT", 1000)
    assert forced(problem, "sweep").count(checkpoint=tmp_path / "c") == 12_988_816 * parts


def test_a_sweep_that_started_over_is_saved_with_its_new_plan(short_rounds, monkeypatch, tmp_path):
    monkeypatch.setattr(plan, "LEAST_GAIN", -1)
    monkeypatch.setattr(plan, "STATES_PER_ROUND", 0.2)
    positions = []
    while count_awhile(dominoes(8, 8), tmp_path / "c", 5) is None:
        positions.append(json.loads((tmp_path / "c").read_text())["sweep"]["work"])
        assert len(positions) < 20
    assert positions[-1]["rounds"] > 1


@pytest.mark.parametrize(("people", "days", "is_kept"), [(5, 14, True), (30, 28, False)])
def test_the_layer_of_a_hopeless_sweep_is_not_saved(people, days, is_kept):
    shifts = list(itertools.product(range(people), range(days), "ELN"))
    rota = Problem(
        [[(day, shift), (person, day), person] for person, day, shift in shifts],
        secondary={(person, day) for person, day, _ in shifts},
        bounds={(day, shift): people // 5 for _, day, shift in shifts}
        | dict.fromkeys(range(people), (days // 2, days * 2 // 3)),
    )
    portfolio, _ = portfolio_for(Count(), forced(rota, "sweep")._job(workers=1))
    portfolio.advance(0)
    assert ("work" in portfolio.saved_state()["sweep"]) == is_kept


@pytest.mark.parametrize(
    ("name", "problem", "total"),
    [
        ("sweep", lambda: dominoes(10, 60), lambda: dominoes(10, 60).count()),
        ("components", three_boards, lambda: dominoes(10, 20).count() ** 3),
    ],
)
def test_the_sweep_of_a_released_checkpoint_goes_on(monkeypatch, tmp_path, name, problem, total):
    monkeypatch.setattr(jobs, "ROUND_SECONDS", 0)
    path, resumed, fresh = tmp_path / "c", [], []
    path.write_bytes((Path(__file__).parents[2] / f"data/checkpoint-2-{name}.json").read_bytes())
    problem = forced(problem(), "sweep")
    assert problem.count(checkpoint=path, progress=resumed.append) == total()
    problem.count(progress=fresh.append)
    first_resumed, first_fresh = (
        next(r.fraction for r in run if r.fraction) for run in (resumed, fresh)
    )
    assert first_resumed > first_fresh + 0.1


def test_a_search_that_was_saved_is_finished_by_a_sweep(tmp_path):
    with pytest.raises(SearchTimeout):
        dominoes(16, 16).count(checkpoint=tmp_path / "c", memo=False, timeout=0.01)
    assert dominoes(16, 16).count(checkpoint=tmp_path / "c", timeout=60) == DOMINOES_16


def test_a_task_that_cannot_finish_its_sweep_hands_back_halves():
    board, whole = dominoes(8, 8), [WorkUnit((), ())]
    outcome = remote.count_awhile(board._naming.matrix, whole, 0, "auto", 10**9, ["sweep"])
    halves = [board.given(include=i, exclude=e).count() for i, e, _ in outcome.rest]
    assert (outcome.solutions, len(halves), sum(halves)) == (0, 2, 12_988_816)


def test_a_count_on_an_executor_sweeps_too():
    with ThreadPoolExecutor(1) as pool:
        assert dominoes(16, 16).count(executor=pool, workers=1, timeout=60) == DOMINOES_16


def test_a_sweep_makes_do_with_the_memory_that_there_is(monkeypatch):
    def refuse_once(*args):
        monkeypatch.setattr(passes.Sweep, "batches", batches)
        raise MemoryError

    batches = passes.Sweep.batches
    monkeypatch.setattr(passes.Sweep, "batches", refuse_once)
    assert forced(dominoes(12, 12), "sweep").count() == DOMINOES_12


def test_a_sweep_that_loses_is_left_out_of_a_checkpoint():
    job = forced(queens(15), "backtracking", "sweep", memory=4000)._job(workers=1)
    portfolio, _ = portfolio_for(Count(), job)
    while portfolio.fraction < 0.3:
        portfolio.advance(0.01)
    assert portfolio.saved_state() == {}


def test_a_limit_is_honored():
    assert dominoes(16, 16).count(10**9, timeout=60) == 10**9
    assert dominoes(16, 16).count(10**400, timeout=60) == DOMINOES_16


@pytest.mark.parametrize("question", ["count", "count_by", "marginals", "sample"])
def test_timeouts_and_progress(question):
    reports = []
    ask = getattr(side_by_side(dominoes(2, 2), dominoes(24, 24)), question)
    for timeout in (0.15, 0.6, 2.4):  # A busy machine may time out before the first report.
        began = time.monotonic()
        with pytest.raises(SearchTimeout) as caught:
            ask(*[5] * (question == "sample"), timeout=timeout, progress=reports.append)
        assert time.monotonic() - began < 5
        if reports:
            break
    assert question == "count" or caught.value.partial == ([] if question == "sample" else None)
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions)
    assert fractions[-1] < 1


def test_possible_keeps_what_it_found_by_a_timeout(short_rounds):
    problem = forced(dominoes(8, 8), "probing", "backtracking")  # The sweep would answer at once.
    job = problem._job(workers=1, progress=lambda report: report.solutions and job.deadline.end())
    with pytest.raises(SearchTimeout) as caught:
        marginals.find_possible(job, tuple(problem.options))
    assert set() < caught.value.partial < set(problem.options)


@pytest.mark.parametrize("question", ["possible", "marginals", "count", "first"])
def test_a_timeout_from_the_callback_passes_through(short_rounds, question):
    def stop(_):
        raise own

    own = SearchTimeout("mine", "my partial")
    with pytest.raises(SearchTimeout) as caught:
        getattr(dominoes(8, 8), question)(progress=stop)
    assert (caught.value, caught.value.partial) == (own, "my partial")


def test_explain_passes_on_a_timeout_from_the_callback():
    def stop(progress):
        if 0 < progress.fraction < 1:
            raise SearchTimeout("mine")

    with pytest.raises(SearchTimeout, match="mine"):
        side_by_side(queens(3), queens(5)).explain(progress=stop)


def test_the_problem_without_items():
    problem = Problem([])
    assert (problem.count_by(), problem.marginals(), problem.possible()) == ({0: 1}, {}, set())


@pytest.mark.parametrize(
    ("amounts", "message"),
    [({"A": 1.5}, "'A' must be an integer"), ({"Z": 1}, "label 'Z'"), ([1] * 6, "a mapping")],
)
def test_bad_amounts_are_named(amounts, message):
    with pytest.raises(InputError, match=message):
        Problem(KNUTH).count_by(amounts)
