// Searches many classic sudokus at once, depth first, one in each lane. No lane affects another, so
// results are the same for every number of lanes.

// For each value from 0 to 9, the cells of a puzzle that hold it.
inline void cells_by_value(const uint8_t* puzzle, uint32_t (&cells)[10][3]) {
  constexpr int kParts = 64 / kVectorBytes, kTail = (17 + kVectorBytes - 1) / kVectorBytes;
  Bytes head[kParts], tail[kTail];  // cells 0 to 63, and the last cells up to 80
  std::memcpy(head, puzzle, sizeof head);
  std::memcpy(tail, puzzle + kCells - sizeof tail, sizeof tail);
  for (uint8_t value = 0; value < 10; ++value) {
    uint64_t first = 0, last = 0;
    for (int k = 0; k < kParts; ++k) first |= equal_mask(head[k], value) << (k * kVectorBytes);
    for (int k = 0; k < kTail; ++k) last |= equal_mask(tail[k], value) << (k * kVectorBytes);
    cells[value][0] = first & kBand;
    cells[value][1] = first >> 27 & kBand;
    cells[value][2] = last >> (sizeof tail - 27) & kBand;
  }
}

// The position of a puzzle, given the result of `cells_by_value`. A blank may take every digit.
inline void set_position(const uint32_t (&cells)[10][3], Position& position) {
  for (int band = 0; band < 3; ++band) {
    for (int k = 0; k < 9; ++k) position.options[k][band] = cells[0][band] | cells[k + 1][band];
    position.single[band] = ~cells[0][band] & kBand;
  }
}

// Work is a class that says what to search, and takes the results. It has these methods:
//   bool next(lane, position)   gives the lane a position; false if there is none
//   bool solved(lane, lanes)    takes a solution; true to go on to the next one
//   void ended(lane, gave_up)   the search in this lane is over
template <class Work>
class LaneSearch {
 public:
  explicit LaneSearch(Work& work) : work_(work) {}

  void run() {
    for (int lane = 0; lane < kLanes; ++lane) refill(lane);
    while (busy_) {
      lanes_.deduce();
      for_each_lane(lanes_.failed() & busy_, [&](int lane) { backtrack(lane); });
      for_each_lane(lanes_.solved() & busy_, [&](int lane) { report(lane); });
      for_each_lane(lanes_.stuck() & busy_, [&](int lane) { guess(lane); });
    }
  }

 private:
  // The lanes guess only at cells, which is very slow on a few puzzles that a guess at a unit would
  // settle at once. So a lane gives up after kPatience guesses without a solution, or after
  // kMostGuesses in all.
  static constexpr int kPatience = 4000;
  static constexpr int kMostGuesses = 50'000;

  void refill(int lane) {
    Position position;
    busy_ &= ~(uint64_t{1} << (4 * lane));
    if (!work_.next(lane, position)) return;
    busy_ |= uint64_t{1} << (4 * lane);
    lanes_.load(lane, position);
    depth_[lane] = guesses_[lane] = 0;
    give_up_at_[lane] = kPatience;
  }

  void end(int lane, bool gave_up) {
    work_.ended(lane, gave_up);
    refill(lane);
  }

  void backtrack(int lane) {
    if (depth_[lane] == 0) return end(lane, false);
    lanes_.load(lane, stacks_[--depth_[lane]][lane]);
  }

  void report(int lane) {
    if (!work_.solved(lane, lanes_)) return end(lane, false);
    give_up_at_[lane] = std::min(guesses_[lane] + kPatience, kMostGuesses);
    backtrack(lane);
  }

  void guess(int lane) {
    if (++guesses_[lane] > give_up_at_[lane]) return end(lane, true);
    assert(depth_[lane] < kCells);
    const Bands pairs = lanes_.pairs(lane);
    lanes_.guess(lane, any(pairs) ? pairs : lanes_.open(lane), stacks_[depth_[lane]++][lane]);
  }

  Lanes lanes_;
  Work& work_;
  uint64_t busy_ = 0;
  int depth_[kLanes], guesses_[kLanes], give_up_at_[kLanes];
  // Each guess settles a cell, which bounds the depth.
  std::unique_ptr<Position[][kLanes]> stacks_{new Position[kCells][kLanes]};
};
