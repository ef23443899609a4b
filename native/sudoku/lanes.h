// Positions of classic sudokus, one in each 32-bit lane of a vector. Compiled once for each target
// (see target.h). lane_search.h and marks_search.h are the searches that use them.
//
// This is the 324-item problem with its 729 options held as bits. A band is three rows. There is
// a word for each digit and band, in which bit 9 * row + column is a live option.
//
// All lanes make the same pass of deductions, with no jumps. Scalar code then handles only the
// lanes that have failed, are solved or placed nothing, and no lane waits for another. What happens
// in a lane depends on its position alone.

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

using Bands = std::array<uint32_t, 3>;  // a set of cells

inline bool any(const Bands& cells) { return cells[0] | cells[1] | cells[2]; }

class Lanes {
 public:
  // GCC would compile an implicit constructor without this target's instructions, and crash.
  Lanes() {}

  // The lanes in each state after the last pass. In such a set, a lane has bit 4 * lane.
  uint64_t failed() const { return equal_mask(Bytes(failed_), 255); }
  uint64_t solved() const { return equal_mask(Bytes(solved_), 255); }
  uint64_t stuck() const { return equal_mask(Bytes(stuck_), 255); }

  void load(int lane, const Position& position) {
    for (int band = 0; band < 3; ++band) {
      for (int digit = 0; digit < 9; ++digit) {
        options_[digit][band][lane] = position.options[digit][band];
      }
      single_[band][lane] = position.single[band];
    }
  }

  void save(int lane, Position& position) const {
    for (int band = 0; band < 3; ++band) {
      for (int digit = 0; digit < 9; ++digit) {
        position.options[digit][band] = options_[digit][band][lane];
      }
      position.single[band] = single_[band][lane];
    }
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
      Words later = {}, one = {}, two = {}, three = {};  // cells with at least this many options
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

  // The cells with two options, and those with two or more.
  Bands pairs(int lane) const { return {pairs_[0][lane], pairs_[1][lane], pairs_[2][lane]}; }
  Bands open(int lane) const {
    return {~single_[0][lane] & kBand, ~single_[1][lane] & kBand, ~single_[2][lane] & kBand};
  }

  // The open cells with the fewest options.
  Bands fewest_options(int lane) const {
    if (any(pairs(lane))) return pairs(lane);
    Bands more_than[10] = {};  // by count: the cells with more options than that
    for (int digit = 0; digit < 9; ++digit) {
      for (int band = 0; band < 3; ++band) {
        const uint32_t cells = options_[digit][band][lane];
        for (int n = digit; n > 0; --n) more_than[n][band] |= more_than[n - 1][band] & cells;
        more_than[0][band] |= cells;
      }
    }
    Bands cells = {};
    for (int n = 3; n <= 9 && !any(cells); ++n) {
      for (int band = 0; band < 3; ++band) cells[band] = more_than[1][band] & ~more_than[n][band];
    }
    return cells;
  }

  // Of some open cells, takes the one with the most open peers. The lane goes on with that cell's
  // lowest digit, and `other` gets the position without that digit.
  void guess(int lane, const Bands& choices, Position& other) {
    const int cell = best_cell(open(lane), choices), band = cell / 27;
    const uint32_t bit = 1u << (cell % 27);
    assert(!(single_[band][lane] & bit));
    save(lane, other);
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

  // Writes a solved lane. It gathers the cells whose value has each of the four binary digits, and
  // then spreads those to bytes.
  void write(int lane, uint8_t* grid) const {
    for (int band = 0; band < 3; ++band) {
      uint32_t planes[4] = {};
#pragma GCC unroll 9
      for (int value = 1; value <= 9; ++value) {
        for (int k = 0; k < 4; ++k) {
          if (value >> k & 1) planes[k] |= options_[value - 1][band][lane];
        }
      }
      for (int cell : {0, 8, 16, 19}) {
        uint64_t values = 0;
        for (int k = 0; k < 4; ++k) values |= kSpread[planes[k] >> cell & 255] << k;
        std::memcpy(grid + 27 * band + cell, &values, sizeof values);
      }
    }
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

  static constexpr uint32_t kRowStarts = 0001001001, kRowEnds = 0400400400;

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

  static int best_cell(const Bands& open, const Bands& choices) {
    const uint64_t open_low = open[0] | uint64_t{open[1]} << 32;
    uint64_t low = choices[0] | uint64_t{choices[1]} << 27, high = choices[2];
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

  Words options_[9][3] = {}, single_[3] = {}, pairs_[3] = {};
  Words failed_ = {}, solved_ = {}, stuck_ = {};
};

// Calls `visit` with each lane of a set.
inline void for_each_lane(uint64_t lanes, auto&& visit) {
  for (; lanes; lanes &= lanes - 1) visit(lowest_bit(lanes) / 4);
}
