// Takes the spare clues out of grids or proper puzzles, one in each lane. The same steps, for any
// layout, are in sudoku_model/solvers/digging.py.
//
// The clues are tried in a random order, each together with its partner. The two can go if the
// puzzle without them has no solution once either clue's digit is forbidden in its cell.
// Invariant: between trials, a lane's clues have exactly one solution.

class Digging {
 public:
  explicit Digging(const DigJob& job) : job_(job) {}

  bool next(int lane, Position& position) {
    LaneState& state = states_[lane];
    while (state.untested == 0 && !begin_trial(state)) {
      for (int cell = 0; state.grid && cell < kCells; ++cell) {
        state.grid[cell] *= !(state.cells[0][cell / 27] >> cell % 27 & 1);  // Blanks become 0.
      }
      if (begun_ == job_.count) return false;
      begin_grid(state, begun_++);
    }
    set_position(state.cells, position);
    const int cell = state.trial[--state.untested];
    position.options[state.grid[cell] - 1][cell / 27] &= ~(1u << (cell % 27));
    return true;
  }

  // A second solution: the clues on trial must stay.
  bool solved(int lane, const Lanes&) {
    LaneState& state = states_[lane];
    toggle_trial(state);
    state.clues += state.trial_size;
    state.untested = 0;
    return false;
  }

  void ended(int lane, bool gave_up) {
    if (!gave_up) return;
    std::memset(states_[lane].grid, 0, kCells);
    states_[lane] = LaneState{};
  }

 private:
  // The state of the digging in one lane. Its grid is not changed until all clues have been tried.
  struct LaneState {
    uint8_t* grid = nullptr;
    uint32_t cells[10][3] = {};  // the blanks, then where the given grid has each digit
    uint8_t order[kCells] = {};
    int tried = kCells, clues = 0, floor = 0;
    int trial[2] = {}, trial_size = 0, untested = 0;
  };

  // Blanks the clues on trial, or puts them back.
  static void toggle_trial(LaneState& state) {
    for (int k = 0; k < state.trial_size; ++k) {
      state.cells[0][state.trial[k] / 27] ^= 1u << state.trial[k] % 27;
    }
  }

  void begin_grid(LaneState& state, size_t index) const {
    state.grid = job_.grids + index * kCells;
    cells_by_value(state.grid, state.cells);
    const uint8_t* draws = job_.draws + 2 * index * kCells;
    for (int cell = 0; cell < kCells; ++cell) {
      const int place = (draws[2 * cell] | draws[2 * cell + 1] << 8) * (cell + 1) >> 16;
      state.order[cell] = state.order[place];
      state.order[place] = static_cast<uint8_t>(cell);
    }
    state.tried = 0;
    state.floor = job_.floors[index];
    state.clues = kCells;
    for (uint32_t blanks : state.cells[0]) state.clues -= std::popcount(blanks);
  }

  // Blanks the next clue and its partner. Returns false when all have been tried.
  bool begin_trial(LaneState& state) const {
    while (state.tried < kCells) {
      const int cell = state.order[state.tried++], partner = job_.partners[cell];
      const int size = partner == cell ? 1 : 2;
      if (partner < cell || !state.grid[cell] || state.clues - size < state.floor) continue;
      assert(state.grid[partner]);
      state.trial[0] = cell;
      state.trial[1] = partner;
      state.untested = state.trial_size = size;
      state.clues -= size;
      toggle_trial(state);
      return true;
    }
    return false;
  }

  const DigJob& job_;
  int begun_ = 0;
  LaneState states_[kLanes];
};

void dig_sudokus(const DigJob& job) {
  Digging digging(job);
  LaneSearch<Digging>(digging).run();
}
