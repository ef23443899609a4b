// Searches many classic sudokus at once, one in each 32-bit lane of a vector. Compiled once for
// each target (see target.h).
//
// This is the 324-item problem with its 729 options held as bits. A band is three rows. There is
// a word for each digit and band, in which bit 9 * row + column is a live option.
//
// All lanes make the same pass of deductions, with no jumps. Only a lane that then has failed,
// is solved or placed nothing gets scalar attention, and no lane waits for another. What happens
// in a lane depends on its puzzle alone, so results are the same for every number of lanes.

using Words = uint32_t __attribute__((vector_size(kVectorBytes)));
constexpr int kLanes = kVectorBytes / 4;
constexpr uint32_t kBand = 0777777777;  // in octal, a digit is the three cells of a row in a box

// The state of one puzzle while it is not in a lane.
struct Position {
  uint32_t options[9][3];  // by digit and band
  uint32_t single[3];      // cells known to have just one option
};

// For each cell, the cells in its row, column or box.
constexpr auto kPeers = [] {
  std::array<std::array<uint32_t, 3>, kCells> peers{};
  for (int a = 0; a < kCells; ++a) {
    for (int b = 0; b < kCells; ++b) {
      const bool same_box = a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3;
      if (a / 9 == b / 9 || a % 9 == b % 9 || same_box) peers[a][b / 27] |= 1u << (b % 27);
    }
  }
  return peers;
}();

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

// Work is a class that says what to search, and takes the results. It has these methods:
//   bool next(lane, position)   gives the lane a position; false if there is none
//   bool solved(lane, lanes)    takes a solution; true to go on to the next one
//   void ended(lane, gave_up)   the search in this lane is over
template <class Work>
class SudokuLanes {
 public:
  explicit SudokuLanes(Work& work) : work_(work) {}

  void run() {
    for (int lane = 0; lane < kLanes; ++lane) refill(lane);
    while (busy_) {
      deduce();
      for (uint64_t lanes = lanes_of(failed_) & busy_; lanes; lanes &= lanes - 1) {
        backtrack(lowest_bit(lanes) / 4);
      }
      for (uint64_t lanes = lanes_of(solved_) & busy_; lanes; lanes &= lanes - 1) {
        report(lowest_bit(lanes) / 4);
      }
      for (uint64_t lanes = lanes_of(stuck_) & busy_; lanes; lanes &= lanes - 1) {
        guess(lowest_bit(lanes) / 4);
      }
    }
  }

  uint32_t options(int lane, int digit, int band) const { return options_[digit][band][lane]; }

 private:
  // The lanes guess only at cells, which is very slow on a few puzzles that a guess at a unit would
  // settle at once. So a lane gives up after this many guesses without a solution, or in all.
  static constexpr int kPatience = 4000;
  static constexpr int kMostGuesses = 50'000;

  static constexpr uint32_t kRowStarts = 0001001001, kRowEnds = 0400400400;

  // The set of lanes whose flag is on. In such a set, a lane has bit 4 * lane.
  static uint64_t lanes_of(Words flags) { return equal_mask(Bytes(flags), 255); }

  // All cells of the rows that hold any of the given cells.
  static Words whole_rows(Words cells) {
    constexpr uint32_t kRest = kBand & ~kRowEnds;
    const Words ends = (((cells & kRest) + kRest) | cells) & kRowEnds;
    return (ends << 1) - (ends >> 8);
  }

  static Words next_row(Words cells) { return cells >> 9 | (cells << 18 & kBand); }

  // A digit takes one cell in each row and each box of a band. So it can lie where a row meets a
  // box only if the other two rows can be matched with the other two boxes.
  static Words match_rows_to_boxes(Words cells) {
    const Words meets = (cells | cells >> 1 | cells >> 2) & 0111111111;
    const Words right = (meets >> 3 & 0011011011) | (meets << 6 & 0100100100);
    const Words left = (meets >> 6 & 0001001001) | (meets << 3 & 0110110110);
    const Words matched = next_row((right & next_row(left)) | (left & next_row(right)));
    return cells & ((matched << 3) - matched);
  }

  // Likewise, a digit takes one cell in each band and each column of a stack. Returns a word in
  // which bits 0, 3 and 6 say whether each of the three stacks has such a matching at all.
  [[gnu::always_inline]] static Words match_bands_to_columns(Words (&cells)[3]) {
    Words columns[3], right[3], left[3], matched = {};
    for (int band = 0; band < 3; ++band) {
      columns[band] = cells[band] | cells[band] >> 9 | cells[band] >> 18;
      right[band] = (columns[band] >> 1 & 0333) | (columns[band] << 2 & 0444);
      left[band] = (columns[band] >> 2 & 0111) | (columns[band] << 1 & 0666);
    }
    for (int band = 0; band < 3; ++band) {
      const int one = (band + 1) % 3, other = (band + 2) % 3;
      matched = (right[one] & left[other]) | (left[one] & right[other]);
      cells[band] &= matched | matched << 9 | matched << 18;
    }
    matched &= columns[2];
    return matched | matched >> 1 | matched >> 2;
  }

  // Makes one pass of deductions. The two matchings do all locked candidates. They also leave each
  // hidden single as the only option in its row, and it then takes its cell from the other digits.
  void deduce() {
    Words placed[9][3], taken[3] = {}, clash = {}, stacks = ~Words{};
    for (int digit = 0; digit < 9; ++digit) {
      Words cells[3];
      for (int band = 0; band < 3; ++band) {
        const Words left = options_[digit][band] & ~taken[band];
        cells[band] =
            match_rows_to_boxes(left & (single_[band] | ~whole_rows(left & single_[band])));
      }
      stacks &= match_bands_to_columns(cells);
      for (int band = 0; band < 3; ++band) {
        // An empty row borrows from the next one here, but only in a position that has failed.
        const Words extra = cells[band] & (cells[band] - kRowStarts);
        clash |= extra & single_[band];
        options_[digit][band] = cells[band];
        taken[band] |= placed[digit][band] = cells[band] & ~whole_rows(extra);
      }
    }
    Words filled = ~Words{}, progress = {};
    for (int band = 0; band < 3; ++band) {
      Words later = {}, one = {}, two = {}, three = {};  // cells with at least so many options
      for (int digit = 8; digit >= 0; --digit) {
        const Words cells = options_[digit][band] &= ~later;
        later |= placed[digit][band];
        three |= two & cells;
        two |= one & cells;
        one |= cells;
      }
      filled &= one;
      progress |= one & ~two & ~single_[band];
      single_[band] = one & ~two;
      pairs_[band] = two & ~three;
    }
    failed_ = Words((clash | (~filled & kBand) | (~stacks & 0111)) != 0);
    solved_ = Words((taken[0] & taken[1] & taken[2]) == kBand) & ~failed_;
    stuck_ = Words(progress == 0) & ~failed_ & ~solved_;
  }

  void load(int lane, const Position& position) {
    for (int band = 0; band < 3; ++band) {
      for (int digit = 0; digit < 9; ++digit) {
        options_[digit][band][lane] = position.options[digit][band];
      }
      single_[band][lane] = position.single[band];
    }
  }

  void refill(int lane) {
    Position position;
    busy_ &= ~(uint64_t{1} << (4 * lane));
    if (!work_.next(lane, position)) return;
    busy_ |= uint64_t{1} << (4 * lane);
    load(lane, position);
    depth_[lane] = guesses_[lane] = 0;
    give_up_at_[lane] = kPatience;
  }

  void end(int lane, bool gave_up) {
    work_.ended(lane, gave_up);
    refill(lane);
  }

  void backtrack(int lane) {
    if (depth_[lane] == 0) return end(lane, false);
    load(lane, stacks_[--depth_[lane]][lane]);
  }

  void report(int lane) {
    if (!work_.solved(lane, *this)) return end(lane, false);
    give_up_at_[lane] = std::min(guesses_[lane] + kPatience, kMostGuesses);
    backtrack(lane);
  }

  // The cell with two options, or else any open cell, that has the most open peers.
  int best_cell(int lane) const {
    uint32_t open[3];
    for (int band = 0; band < 3; ++band) open[band] = ~single_[band][lane] & kBand;
    const bool any_pair = pairs_[0][lane] | pairs_[1][lane] | pairs_[2][lane];
    const uint64_t open_low = open[0] | uint64_t{open[1]} << 32;
    uint64_t low = any_pair ? pairs_[0][lane] | uint64_t{pairs_[1][lane]} << 27
                            : open[0] | uint64_t{open[1]} << 27;
    uint64_t high = any_pair ? pairs_[2][lane] : open[2];
    int best = 0;
    while (low | high) {
      const int use_high = low == 0;
      const int cell = use_high ? 54 + lowest_bit(high) : lowest_bit(low);
      high &= high - use_high;
      low &= low - 1;
      const auto& peers = kPeers[cell];
      const int score = std::popcount(open_low & (peers[0] | uint64_t{peers[1]} << 32)) +
                        std::popcount(open[2] & peers[2]);
      best = std::max(best, score << 8 | cell);
    }
    return best & 255;
  }

  // Goes on with a cell's lowest digit, and saves the position without it for later.
  void guess(int lane) {
    if (++guesses_[lane] > give_up_at_[lane]) return end(lane, true);
    const int cell = best_cell(lane), band = cell / 27;
    const uint32_t bit = 1u << (cell % 27);
    assert(depth_[lane] < kCells && !(single_[band][lane] & bit));
    Position& other = stacks_[depth_[lane]++][lane];
    for (int b = 0; b < 3; ++b) {
      for (int digit = 0; digit < 9; ++digit) other.options[digit][b] = options_[digit][b][lane];
      other.single[b] = single_[b][lane];
    }
    uint32_t passed = 0;  // `bit` once the lowest digit has been passed
    for (int digit = 0; digit < 9; ++digit) {
      const uint32_t cells = options_[digit][band][lane];
      options_[digit][band][lane] = cells & ~passed;
      other.options[digit][band] = cells & ~(bit ^ passed);
      passed |= cells & bit;
    }
    single_[band][lane] |= bit;
    other.single[band] |= bit & pairs_[band][lane];
  }

  Words options_[9][3] = {}, single_[3] = {}, pairs_[3] = {};
  Words failed_ = {}, solved_ = {}, stuck_ = {};
  Work& work_;
  uint64_t busy_ = 0;
  int depth_[kLanes], guesses_[kLanes], give_up_at_[kLanes];
  // Each guess settles a cell, which bounds the depth.
  std::unique_ptr<Position[][kLanes]> stacks_{new Position[kCells][kLanes]};
};
