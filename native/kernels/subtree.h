// A small residual problem, renumbered for a kernel, and what the kernel found below it.
#pragma once

#include <memory>

#include "search/residual.h"

namespace dlx {

// Uninitialized memory, aligned for any vector. It keeps its contents when it grows.
class Buffer {
 public:
  template <class T>
  T* at_least(size_t count) {
    const size_t needed = count * sizeof(T) / sizeof(Line) + 1;
    if (needed > size_) {
      std::unique_ptr<Line[]> grown(new Line[2 * needed]);
      std::copy_n(lines_.get(), size_, grown.get());
      lines_ = std::move(grown);
      size_ = 2 * needed;
    }
    return reinterpret_cast<T*>(lines_.get());
  }

 private:
  struct alignas(64) Line {
    unsigned char bytes[64];
  };
  std::unique_ptr<Line[]> lines_;
  size_t size_ = 0;
};

class Subtree {
 public:
  static constexpr int kMaxOptions = 4096;
  static constexpr int kMaxItems = 256;
  static constexpr int kMaxBound = 100;  // needs and rooms are held in bytes
  static constexpr uint8_t kNoLimit = 255;

  // The problem. Its options are the live ones, in order. Its items are the primary items that
  // are needy or can fill up after several uses, in order. Every other constraint is a clash
  // between two options.
  std::vector<int> options;
  std::vector<uint8_t> need, room;  // by item; room is kNoLimit where clashes enforce it
  bool bounded = false;      // If not, each item takes one option and each option has an item.
  std::vector<int> columns;  // by item of the matrix: its column, if a live option holds it
  int column_count = 0;      // the items come first; the rest only cause clashes
  int first_color = 0;       // the columns of colors come last
  std::vector<int> color_columns;  // by color of the matrix: the column of its users, or -1

  // The result. A step is a node of the search tree: a parent comes before its children, and
  // siblings are in the order of their options. Step 0 is the root.
  struct Step {
    int parent;
    uint16_t option;  // a place in `options`
    bool is_branch;   // as opposed to a forced move
  };
  int64_t nodes = 0, forced_moves = 0;  // The nodes include those of the forced moves.
  uint64_t count = 0;                   // of the solutions
  Step* steps = nullptr;                // The steps are recorded only on request.
  int* solved_steps = nullptr;
  int step_count = 0;

  // A solution, and how many branches a depth-first search takes from the root until it gets there.
  struct Found {
    int step, branches;
  };

  // The kernel's working memory, kept from one subtree to the next.
  Buffer planes, lists, column_bits, compatible, rows, table, states, live_sets, flags, node_steps,
      step_log, solved_log;

  // Returns false if the residual problem is too large for the kernels, or still has weights.
  bool load(const Matrix& matrix, const Residual& sets) {
    columns.resize(matrix.item_count);
    color_columns.resize(matrix.color_count, -1);
    held_.assign(matrix.item_count / 64 + 1, 0);
    for (int color : colors_) color_columns[color] = -1;
    colors_.clear();
    options.clear();
    sets.list_live(options);
    assert(length(options) <= kMaxOptions);
    bounded = weighted_ = false;
    for (int option : options) note_entries(matrix, sets, option);
    return !weighted_ && number_columns(sets);
  }

  // Lists the solutions in the order in which a depth-first search meets them.
  void order_solutions(std::vector<Found>& ordered) {
    // Solutions are summed in the low half of a word, and branches in the high half.
    before_.resize(step_count);
    for (int step = 0; step < step_count; ++step) {
      before_[step] = uint64_t{steps[step].is_branch} << 32;
    }
    for (uint64_t k = 0; k < count; ++k) ++before_[solved_steps[k]];
    below_ = before_;
    for (int step = step_count - 1; step > 0; --step) below_[steps[step].parent] += below_[step];
    ordered.resize(count + 1);  // The last place is a dummy, for steps that are not solutions.
    for (int step = 1; step < step_count; ++step) {
      const uint64_t earlier = before_[steps[step].parent];
      const bool solved = before_[step] & 1;
      before_[steps[step].parent] += below_[step];
      before_[step] += earlier;
      ordered[solved ? earlier & UINT32_MAX : count] = {step, int(before_[step] >> 32)};
    }
    ordered.pop_back();
  }

  // Adds to `held`, for each option of the matrix, the number of solutions that hold it.
  void tally(std::vector<uint64_t>& held) {
    below_.assign(step_count, 0);
    for (uint64_t k = 0; k < count; ++k) ++below_[solved_steps[k]];
    for (int step = step_count - 1; step > 0; --step) {
      below_[steps[step].parent] += below_[step];
      held[options[steps[step].option]] += below_[step];
    }
  }

 private:
  static bool can_fill_up(const Residual::Item& it) { return 1 < it.room && it.room < it.length; }

  void note_entries(const Matrix& matrix, const Residual& sets, int option) {
    bool has_needy = false;
    for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
      const int item = matrix.items[entry], color = matrix.colors[entry];
      has_needy |= sets.item(item).need > 0;
      weighted_ |= matrix.weighted && matrix.weights[entry] > 1;
      held_[item / 64] |= uint64_t{1} << (item & 63);
      if (color != 0 && std::exchange(color_columns[color], 0) < 0) colors_.push_back(color);
    }
    bounded |= !has_needy;
  }

  bool number_columns(const Residual& sets) {
    need.clear();
    room.clear();
    others_.clear();
    for (int word = 0; word < length(held_); ++word) {
      for (uint64_t bits = held_[word]; bits; bits &= bits - 1) {
        const int item = 64 * word + std::countr_zero(bits);
        const Residual::Item& it = sets.item(item);
        if (it.need <= 0 && !can_fill_up(it)) {
          others_.push_back(item);
          continue;
        }
        if (it.need > kMaxBound || (can_fill_up(it) && it.room > kMaxBound)) return false;
        columns[item] = length(need);
        need.push_back(static_cast<uint8_t>(std::max(it.need, 0)));
        room.push_back(can_fill_up(it) ? static_cast<uint8_t>(it.room) : kNoLimit);
        bounded |= it.room > 1;
      }
    }
    column_count = length(need);
    if (column_count > kMaxItems) return false;
    for (int item : others_) columns[item] = column_count++;
    first_color = column_count;
    for (int color : colors_) color_columns[color] = column_count++;
    return true;
  }

  std::vector<uint64_t> held_;  // the items that live options hold
  std::vector<int> others_, colors_;
  bool weighted_ = false;
  // For each step, the solutions and branches in its subtree, and those before its next child.
  std::vector<uint64_t> below_, before_;
};

}  // namespace dlx
