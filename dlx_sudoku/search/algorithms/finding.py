"""The first solutions of `cheapest`, from all the algorithms that `first` has."""

from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.best_solutions import BestSolutions
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import FINDING_A_START


class Finding(Algorithm):
    """Lists solutions just as `solutions` does on one worker, until `cheapest` has k of them."""

    findings: BestSolutions
    single_threaded = is_general = True

    @property
    def applies(self) -> bool:
        return self.findings.vacancies > 0

    def work(self) -> Work:
        findings, offered = self.findings, 0
        positions = tuple(range(self.job.matrix.option_count))
        listing = Listing(positions, wanted=findings.vacancies + len(findings.best))
        job = self.job.child(root=self.job.root)
        job.workers = 1
        for _ in Portfolio(job, FINDING_A_START, listing, repeatable=True).run_within(self):
            for solution in listing.fresh[offered:]:
                findings.offer(solution)
            offered = len(listing.fresh)
            if listing.complete:
                findings.finish()
            yield
