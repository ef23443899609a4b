// The kernels that are compiled once for each instruction set, and chosen at run time.
//
// Each .cpp file in this folder includes this header, turns its instructions on, defines its
// primitives in a namespace of its own, and includes kernels.h there:
//
//   kName, kVectorBytes     the target's name, and the width of a vector
//   Bytes, Shorts           vectors of 8-bit and 16-bit numbers
//   equal_mask(bytes, x)    one bit for each byte that equals x
//   lowest_bit(word)        the place of the lowest 1, or 64 if there is none
//   least(shorts)           the smallest number
//
// Every header that the kernels need is included here, before the instructions are turned on, so
// that no newer instruction leaks into an inline function that the linker may share.
#pragma once

#include <array>
#include <chrono>
#include <cstring>
#include <span>
#include <vector>

#include "kernels/subtree.h"

namespace dlx {

static_assert(std::endian::native == std::endian::little);

using Clock = std::chrono::steady_clock;

inline Clock::time_point after(double seconds) {
  const std::chrono::duration<double> wait(seconds > 0 ? std::min(seconds, 1e6) : 0);
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
}

// Classic sudokus are 81 bytes each: the digits 1 to 9, or 0 for a blank.
constexpr int kCells = 81;
constexpr int32_t kGaveUp = -1;  // in place of a result: the general search must do this one

struct SolveJob {
  const uint8_t* puzzles;
  int count;
  int32_t limit;
  Clock::time_point deadline;  // no puzzle is begun after this
  int32_t* found;              // by puzzle: how many solutions, up to the limit
  uint8_t* solutions;          // by puzzle, its first solution or zeros; may be null
};

struct DigJob {
  uint8_t* grids;  // each is replaced by what is left of it, or by zeros if the lanes gave up
  int count;
  const uint8_t* draws;     // by grid, 81 random 16-bit numbers, low byte first
  const uint8_t* partners;  // by cell: the cell that goes with it, or itself
  const uint8_t* floors;    // by grid: the fewest clues to leave
};

// Pencil marks are a byte for each cell and digit, which is not 0 if the digit may go there.
constexpr int kMarks = 9 * kCells;

struct MarksJob {
  std::vector<uint8_t> open;  // the marks of each subproblem; replaced by those still to search
  int32_t limit;
  int passes;                                 // the search pauses after this many
  int64_t found = 0;                          // the last pass may take this past the limit
  std::array<uint8_t, kCells> solution = {};  // the first that was found
};

struct Target {
  const char* name;
  int vector_bytes;
  bool (*search_subtree)(const Matrix&, const Residual&, Subtree&, bool record, int64_t max_nodes);
  bool (*count_subtree)(const Matrix&, const Residual&, Subtree&, int64_t max_nodes);
  int (*count_common)(const uint64_t* set, const uint64_t* other, int words);
  int (*solve_sudokus)(const SolveJob&);  // returns how many it did
  void (*dig_sudokus)(const DigJob&);
  void (*search_marks)(MarksJob&);
};

extern const Target kBaseline;
#ifdef __x86_64__
extern const Target kAvx2, kAvx512;
#endif

// The targets that this processor can run, the best last.
std::vector<const Target*> runnable_targets();

}  // namespace dlx
