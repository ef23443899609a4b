// A lower bound on the cost of completing a partial solution, by Lagrangian relaxation.
//
// Give each item a price, and let an option's *reduced cost* be its cost less the prices of its
// items. A completion then costs its reduced costs plus each price times the item's uses. The
// first sum is at least that of all negative reduced costs; an item's uses lie between its need
// and its room. So *any* prices give a valid bound, whatever the signs of the costs. Subgradient
// steps (Held and Karp) look for good ones, starting from those of the last node.
// Colored entries can be shared without limit, so they carry no price.
#pragma once

#include <cmath>
#include <limits>

#include "search/residual.h"

namespace dlx {

class Prices {
 public:
  Prices(const Matrix& matrix, std::vector<double> costs)
      : matrix_(matrix),
        costs_(std::move(costs)),
        reduced_(costs_.size()),
        slots_(matrix.item_count, -1),
        prices_(matrix.item_count) {
    require(length(costs_) == matrix.option_count(), "one cost an option");
    for (double cost : costs_) require(std::abs(cost) < 1e100, "a cost is out of range");
  }

  double reduced_cost(int option) const { return reduced_[option]; }
  int64_t updates() const { return updates_; }

  // Returns false if every completion costs more than `ceiling`. Otherwise removes the options
  // that only such completions hold.
  bool prune(Residual& sets, double ceiling) {
    // Until there is a solution to beat, prices only order the branches, and the first will do.
    if (std::isinf(ceiling) && updates_ > 0) return true;
    double spent = 0, magnitude = 0;
    for (int option : sets.chosen()) {
      spent += costs_[option];
      magnitude += std::abs(costs_[option]);
    }
    const double budget = ceiling - spent + kRounding * magnitude;
    gather(sets);
    const double bound = improve(budget);
    if (bound > budget) return false;
    for (int option : options_) {
      if (bound + reduced_[option] > budget) sets.remove(option);
    }
    return true;
  }

 private:
  // Each sum is lowered by this share of the size of its terms, so rounding never prunes.
  static constexpr double kRounding = 1e-12;
  static constexpr int kFirstSteps = 200, kLaterSteps = 8;
  static constexpr int kMostUpdates = 10'000'000;  // in one node, to keep timeouts prompt

  struct Entry {
    int row, weight;
  };
  struct Row {
    int item, need, room;
    double price, best_price = 0, uses = 0;
  };

  // Copies the residual problem into compact arrays, which the steps sweep many times.
  void gather(const Residual& sets) {
    options_.clear();
    rows_.clear();
    entries_.clear();
    starts_.assign(1, 0);
    sets.list_live(options_);
    for (int option : options_) {
      for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
        if (matrix_.colors[entry] != 0) continue;
        const int item = matrix_.items[entry];
        if (slots_[item] < 0) {
          const Residual::Item& it = sets.item(item);
          slots_[item] = length(rows_);
          rows_.push_back({item, std::max(it.need, 0), sets.usable_room(item), prices_[item]});
        }
        entries_.push_back({slots_[item], matrix_.weights[entry]});
      }
      starts_.push_back(length(entries_));
    }
    for (const Row& row : rows_) slots_[row.item] = -1;
  }

  // The bound at the present prices. Sets the reduced costs, and the uses of each item by the
  // options whose reduced cost is negative.
  double evaluate() {
    double bound = 0, magnitude = 0;
    for (Row& row : rows_) {
      bound += row.price * (row.price > 0 ? row.need : row.room);
      magnitude += std::abs(row.price) * row.room;
      row.uses = 0;
    }
    for (int k = 0; k < length(options_); ++k) {
      double reduced = costs_[options_[k]];
      for (int e = starts_[k]; e < starts_[k + 1]; ++e)
        reduced -= entries_[e].weight * rows_[entries_[e].row].price;
      reduced_[options_[k]] = reduced;
      if (reduced >= 0) continue;
      bound += reduced;
      magnitude -= reduced;
      for (int e = starts_[k]; e < starts_[k + 1]; ++e)
        rows_[entries_[e].row].uses += entries_[e].weight;
    }
    updates_ += length(entries_) + 1;
    return bound - kRounding * magnitude;
  }

  // How far an item's uses fall short of what the bound charged for.
  static double shortfall(const Row& row) {
    if (row.price == 0) return std::clamp<double>(row.uses, row.need, row.room) - row.uses;
    return (row.price > 0 ? row.need : row.room) - row.uses;
  }

  // Moves the prices as far as would raise the bound by `gain`, were it linear in them.
  bool step(double gain) {
    double norm = 0;
    for (const Row& row : rows_) norm += shortfall(row) * shortfall(row);
    if (norm == 0 || !(gain < 1e120)) return false;
    for (Row& row : rows_) {
      const double price = row.price + gain / norm * shortfall(row);
      // With slack, the bound has a corner at price 0.
      row.price = row.need < row.room && price * row.price < 0 ? 0 : price;
    }
    return true;
  }

  // The best bound that a few steps find, with the reduced costs that go with it.
  double improve(double budget) {
    const int steps = std::min(updates_ == 0 ? kFirstSteps : kLaterSteps,
                               1 + kMostUpdates / (length(entries_) + 1));
    double best = -std::numeric_limits<double>::infinity(), boldness = 2;
    const double reach = std::isinf(budget) ? typical_cost() : 0;
    for (int k = 0, failures = 0; k < steps; ++k) {
      const double bound = evaluate();
      if (bound > best) {
        best = bound;
        for (Row& row : rows_) row.best_price = row.price;
      } else if (++failures % (1 + steps / 16) == 0) {
        boldness *= 0.7;
      }
      const double target = std::isinf(budget) ? best + reach : budget;
      if (best > budget || !step(boldness * (target - bound))) break;
    }
    if (best > budget) return best;
    for (Row& row : rows_) prices_[row.item] = row.price = row.best_price;
    return evaluate();
  }

  double typical_cost() const {
    double sum = 0;
    for (int option : options_) sum += std::abs(costs_[option]);
    return sum / (length(options_) + 1);
  }

  const Matrix& matrix_;
  std::vector<double> costs_, reduced_;  // by option
  std::vector<int> slots_;               // by item: its place in rows_ while gathering, or -1
  std::vector<double> prices_;           // by item
  std::vector<int> options_, starts_;
  std::vector<Entry> entries_;
  std::vector<Row> rows_;
  int64_t updates_ = 0;
};

}  // namespace dlx
