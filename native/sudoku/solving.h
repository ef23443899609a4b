// Feeds the lanes a list of puzzles, and takes down their counts and first solutions.

class Solving {
 public:
  explicit Solving(const SolveJob& job) : job_(job) {}

  int begun() const { return begun_; }

  bool next(int lane, Position& position) {
    if (begun_ % 16 == 15 && !late_) late_ = Clock::now() > job_.deadline;
    if (begun_ == job_.count || late_) return false;
    const size_t index = puzzle_in_[lane] = begun_++;
    uint32_t cells[10][3];
    cells_by_value(job_.puzzles + index * kCells, cells);
    for (int band = 0; band < 3; ++band) {
      for (int digit = 0; digit < 9; ++digit) {
        position.options[digit][band] = cells[0][band] | cells[digit + 1][band];
      }
      position.single[band] = ~cells[0][band] & kBand;
    }
    job_.found[index] = 0;
    return true;
  }

  bool solved(int lane, const SudokuLanes<Solving>& lanes) {
    const size_t index = puzzle_in_[lane];
    if (job_.found[index] == 0 && job_.solutions) {
      write(lane, lanes, job_.solutions + index * kCells);
    }
    return ++job_.found[index] < job_.limit;
  }

  void ended(int lane, bool gave_up) {
    const size_t index = puzzle_in_[lane];
    if (job_.found[index] == 0 && job_.solutions) {
      std::memset(job_.solutions + index * kCells, 0, kCells);
    }
    if (gave_up) job_.found[index] = kGaveUp;
  }

 private:
  // For each set of eight bits, eight bytes that are 0 or 1.
  static constexpr auto kSpread = [] {
    std::array<std::array<uint8_t, 8>, 256> spread{};
    for (int bits = 0; bits < 256; ++bits) {
      for (int k = 0; k < 8; ++k) spread[bits][k] = bits >> k & 1;
    }
    return std::bit_cast<std::array<uint64_t, 256>>(spread);
  }();

  // Gathers the cells whose value has each of the four binary digits, then spreads those to bytes.
  static void write(int lane, const SudokuLanes<Solving>& lanes, uint8_t* grid) {
    for (int band = 0; band < 3; ++band) {
      uint32_t planes[4] = {};
#pragma GCC unroll 9
      for (int value = 1; value <= 9; ++value) {
        for (int k = 0; k < 4; ++k) {
          if (value >> k & 1) planes[k] |= lanes.options(lane, value - 1, band);
        }
      }
      for (int cell : {0, 8, 16, 19}) {
        uint64_t values = 0;
        for (int k = 0; k < 4; ++k) values |= kSpread[planes[k] >> cell & 255] << k;
        std::memcpy(grid + 27 * band + cell, &values, sizeof values);
      }
    }
  }

  const SolveJob& job_;
  int begun_ = 0;
  bool late_ = false;
  int puzzle_in_[kLanes] = {};
};

int solve_sudokus(const SolveJob& job) {
  Solving solving(job);
  SudokuLanes<Solving>(solving).run();
  return solving.begun();
}
