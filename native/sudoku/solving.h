// Feeds the lanes a list of puzzles, and records their counts and first solutions.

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
    set_position(cells, position);
    job_.found[index] = 0;
    if (job_.solutions) std::memset(job_.solutions + index * kCells, 0, kCells);
    return true;
  }

  bool solved(int lane, const Lanes& lanes) {
    const size_t index = puzzle_in_[lane];
    if (job_.found[index] == 0 && job_.solutions) {
      lanes.write(lane, job_.solutions + index * kCells);
    }
    return ++job_.found[index] < job_.limit;
  }

  void ended(int lane, bool gave_up) {
    if (gave_up) job_.found[puzzle_in_[lane]] = kGaveUp;
  }

 private:
  const SolveJob& job_;
  int begun_ = 0;
  bool late_ = false;
  int puzzle_in_[kLanes] = {};
};

int solve_sudokus(const SolveJob& job) {
  Solving solving(job);
  LaneSearch<Solving>(solving).run();
  return solving.begun();
}
