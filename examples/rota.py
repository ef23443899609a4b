"""A shift rota: bounds for the staffing, costs for dislikes, and `explain` when it cannot work."""

from dlx_sudoku import Problem

STAFFING = {"Fri early": 1, "Fri late": 2, "Sat early": 2, "Sat late": 2, "Sun early": 1}
# The shifts that each can work, and how much they dislike them.
DISLIKES = {
    "cook": {"Fri early": 0, "Fri late": 3, "Sat late": 1, "Sun early": 4},
    "baker": {"Fri early": 1, "Sat early": 0, "Sun early": 0},
    "waiter": {"Fri late": 0, "Sat early": 5, "Sat late": 0},
    "porter": {"Fri late": 2, "Sat early": 1, "Sat late": 2, "Sun early": 3},
}


def rota(most_shifts: int) -> Problem:
    costs = {(who, shift): n for who, shifts in DISLIKES.items() for shift, n in shifts.items()}
    options = {(who, shift): [shift, who, f"{who} on {shift[:3]}"] for who, shift in costs}
    return Problem(
        options,
        secondary=[option[2] for option in options.values()],  # one shift a day
        bounds=STAFFING | dict.fromkeys(DISLIKES, (1, most_shifts)),
        costs=costs,
    )


if __name__ == "__main__":
    problem = rota(most_shifts=3)
    (best,) = problem.cheapest()
    for shift in STAFFING:
        print(f"{shift}:", ", ".join(who for who, when in best if when == shift))
    print(f"the best of {problem.count()} rotas costs {problem.cost(best)}")
    print(problem.given(exclude=[("baker", "Sat early")]).explain())
