"""A shift rota: bounds for staffing, weights for hours, costs for dislikes, and `explain`."""

from dlx_sudoku import Problem

STAFFING = {"Fri early": 1, "Fri late": 2, "Sat early": 2, "Sat late": 2, "Sun early": 1}
HOURS = {"early": 6, "late": 8}
# The shifts that each person can work, and how much they dislike them.
DISLIKES = {
    "cook": {"Fri early": 0, "Fri late": 3, "Sat late": 1, "Sun early": 4},
    "baker": {"Fri early": 1, "Sat early": 0, "Sun early": 0},
    "waiter": {"Fri late": 0, "Sat early": 5, "Sat late": 0},
    "porter": {"Fri late": 2, "Sat early": 1, "Sat late": 2, "Sun early": 3},
}


def rota(fewest_hours: int, most_hours: int) -> Problem[tuple[str, str]]:
    costs = {(who, shift): n for who, shifts in DISLIKES.items() for shift, n in shifts.items()}
    options = {(who, shift): [shift, who, f"{who} on {shift[:3]}"] for who, shift in costs}
    return Problem(
        options,
        secondary=[option[2] for option in options.values()],  # Nobody has two shifts in a day.
        bounds=STAFFING | dict.fromkeys(DISLIKES, (fewest_hours, most_hours)),
        weights={(who, shift): {who: HOURS[shift[4:]]} for who, shift in options},
        costs=costs,
    )


if __name__ == "__main__":
    problem = rota(fewest_hours=6, most_hours=22)
    (best,) = problem.cheapest()
    for shift in STAFFING:
        print(f"{shift}:", ", ".join(who for who, when in best if when == shift))
    print(f"the best of {problem.count()} rotas costs {problem.cost(best)}")
    print(problem.given(exclude=[("baker", "Sat early")]).explain())
    print(rota(fewest_hours=15, most_hours=22).explain())
