"""How often each cell of an Aztec diamond is under a level domino. Usage: [ORDER [PICTURE.svg]]"""

import sys
from collections import Counter
from pathlib import Path

from aztec_diamond import diamond, picture


def shade(share: float) -> str:
    """Blue for always, white for half of the time, and red for never."""
    full, strength = (31, 95, 191) if share > 0.5 else (200, 72, 61), abs(2 * share - 1)
    return "#" + "".join(f"{round(245 + (part - 245) * strength):02x}" for part in full)


if __name__ == "__main__":
    order = int(sys.argv[1]) if sys.argv[1:] else 10
    problem = diamond(order)
    total, level = problem.count(), Counter()
    for (first, second), tilings in problem.marginals().items():
        if first[0] == second[0]:
            level.update({first: tilings, second: tilings})
    print(f"{total} tilings; the middle is level in {level[order, order] / total:.0%} of them")
    squares = [(*cell, 1, 1, shade(level[cell] / total)) for cell in problem.primary]
    for path in sys.argv[2:]:
        Path(path).write_text(picture(order, squares), encoding="utf-8")
