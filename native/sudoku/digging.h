// Takes the spare clues out of grids or proper puzzles, one in each lane. The same steps, for any
// layout, are in sudoku_model/solvers/digging.py.
//
// The clues are tried in a random order, each with its partner. They can go if, for each of them,
// the puzzle without them and with that clue's digit forbidden in its cell has no solution.
// Invariant: between trials, a lane's clues have exactly one solution.

class Digging {
 public:
  explicit Digging(const DigJob& job) : job_(job) {}

  bool next(int lane, Position& position) {
    Site& site = sites_[lane];
    while (site.untested == 0 && !begin_trial(site)) {
      if (site.grid) write(site);
      if (begun_ == job_.count) return false;
      begin_grid(site, begun_++);
    }
    for (int band = 0; band < 3; ++band) {
      for (int digit = 0; digit < 9; ++digit) {
        position.options[digit][band] = site.cells[0][band] | site.cells[digit + 1][band];
      }
      position.single[band] = ~site.cells[0][band] & kBand;
    }
    const int cell = site.trial[--site.untested];
    position.options[site.grid[cell] - 1][cell / 27] &= ~(1u << (cell % 27));
    return true;
  }

  // A second solution: the clues on trial must stay.
  bool solved(int lane, const Lanes&) {
    Site& site = sites_[lane];
    for (int k = 0; k < site.trial_size; ++k) set_blank(site, site.trial[k], false);
    site.clues += site.trial_size;
    site.untested = 0;
    return false;
  }

  void ended(int lane, bool gave_up) {
    if (!gave_up) return;
    std::memset(sites_[lane].grid, 0, kCells);
    sites_[lane] = Site{};
  }

 private:
  // The state of the digging in one lane. Its grid is not changed until all clues have been tried.
  struct Site {
    uint8_t* grid = nullptr;
    uint32_t cells[10][3] = {};  // the blanks, then where the given grid has each digit
    uint8_t order[kCells] = {};
    int tried = kCells, clues = 0, floor = 0;
    int trial[2] = {}, trial_size = 0, untested = 0;
  };

  static void set_blank(Site& site, int cell, bool blank) {
    uint32_t& blanks = site.cells[0][cell / 27];
    blanks = (blanks & ~(1u << (cell % 27))) | uint32_t{blank} << (cell % 27);
  }

  void begin_grid(Site& site, size_t index) const {
    site.grid = job_.grids + index * kCells;
    cells_by_value(site.grid, site.cells);
    const uint8_t* draws = job_.draws + 2 * index * kCells;
    for (int cell = 0; cell < kCells; ++cell) {
      const int place = (draws[2 * cell] | draws[2 * cell + 1] << 8) * (cell + 1) >> 16;
      site.order[cell] = site.order[place];
      site.order[place] = static_cast<uint8_t>(cell);
    }
    site.tried = 0;
    site.floor = job_.floors[index];
    site.clues = kCells;
    for (uint32_t blanks : site.cells[0]) site.clues -= std::popcount(blanks);
  }

  // Blanks the next clue and its partner. Returns false when all have been tried.
  bool begin_trial(Site& site) const {
    while (site.tried < kCells) {
      const int cell = site.order[site.tried++], partner = job_.partners[cell];
      const int size = partner == cell ? 1 : 2;
      if (partner < cell || !site.grid[cell] || site.clues - size < site.floor) continue;
      assert(site.grid[partner]);
      site.trial[0] = cell;
      site.trial[1] = partner;
      site.untested = site.trial_size = size;
      site.clues -= size;
      set_blank(site, cell, true);
      set_blank(site, partner, true);
      return true;
    }
    return false;
  }

  static void write(Site& site) {
    for (int band = 0; band < 3; ++band) {
      for (uint32_t blanks = site.cells[0][band]; blanks; blanks &= blanks - 1) {
        site.grid[27 * band + lowest_bit(blanks)] = 0;
      }
    }
    site.grid = nullptr;
  }

  const DigJob& job_;
  int begun_ = 0;
  Site sites_[kLanes];
};

void dig_sudokus(const DigJob& job) {
  Digging digging(job);
  LaneSearch<Digging>(digging).run();
}
