// Looks for item values that prove, by an inequality, that there is no solution.
// algorithms/proofs/inequalities.py is the specification, and explains the method.
//
// Invariant: an item's load is the sum, over its options, of amount times weight.
#pragma once

#include <cmath>
#include <cstdint>

#include "search/matrix.h"

namespace dlx {

class Relaxation {
 public:
  explicit Relaxation(const Matrix& matrix)
      : matrix_(matrix), items_(matrix.item_count), amounts_(matrix.option_count()) {
    for (int item = 0; item < matrix.primary_count(); ++item) {
      items_[item].low = matrix.low[item];
      items_[item].high = matrix.high[item];
    }
    for (int entry = 0; entry < matrix.entry_count(); ++entry) {
      const double weight = matrix.weights[entry];
      double& stiffness = items_[matrix.items[entry]].stiffness;
      stiffness = std::min(stiffness, matrix.colors[entry] ? 0 : 1 / (weight * weight));
    }
  }

  // Adjusts the amount of every option, this many times.
  void relax(int passes) {
    for (; passes > 0; --passes) {
      for (int option = 0; option < matrix_.option_count(); ++option) adjust(option);
    }
  }

  std::vector<double> values() const {
    std::vector<double> values;
    for (const Item& item : items_) values.push_back(item.value());
    return values;
  }

  // By how much the bounds ask for more than all options of positive worth have together.
  double margin() const {
    double margin = 0;
    for (const Item& it : items_) margin += it.value() * (it.value() > 0 ? it.low : it.high);
    for (int option = 0; option < matrix_.option_count(); ++option) {
      margin -= std::max(worth_of(option), 0.0);
    }
    return margin;
  }

 private:
  static constexpr double kOvershoot = 1.7;

  struct Item {
    double low = 0, high = 1, load = 0, stiffness = 1;
    double value() const { return (std::min(std::max(load, low), high) - load) * stiffness; }
  };

  double worth_of(int option) const {
    double worth = 0;
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      worth += matrix_.weights[entry] * items_[matrix_.items[entry]].value();
    }
    return worth;
  }

  void adjust(int option) {
    const int first = matrix_.starts[option], last = matrix_.starts[option + 1];
    const double wanted =
        amounts_[option] + kOvershoot * worth_of(option) / std::max(last - first, 1);
    const double amount = std::min(std::max(wanted, 0.0), 1.0);
    const double change = amount - std::exchange(amounts_[option], amount);
    if (change == 0) return;
    for (int entry = first; entry < last; ++entry) {
      items_[matrix_.items[entry]].load += change * matrix_.weights[entry];
    }
  }

  const Matrix& matrix_;
  std::vector<Item> items_;
  std::vector<double> amounts_;  // by option, from 0 to 1
};

}  // namespace dlx
