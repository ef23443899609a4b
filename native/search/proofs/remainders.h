// Looks for item values that prove, by a remainder, that there is no solution.
// dlx_sudoku/search/algorithms/proofs/remainders.py is the specification, and explains the method.
//
// Invariant: under every valuation, each option before `next_` is worth a multiple of the modulus.
#pragma once

#include <cstdint>
#include <numeric>

#include "search/matrix.h"

namespace dlx {

class Elimination {
 public:
  static constexpr int kLargestModulus = 256;  // so that a value plus a product fits in 16 bits

  Elimination(const Matrix& matrix, int modulus)
      : matrix_(matrix), modulus_(modulus), met_(matrix.primary_count()) {
    require(2 <= modulus && modulus <= kLargestModulus, "the modulus is out of range");
  }

  int64_t steps() const { return steps_; }
  int64_t stored_values() const { return int64_t{length(valuations_)} * matrix_.primary_count(); }

  // Takes in options until `steps` reaches `until`. Returns whether all have been taken in.
  bool advance(int64_t until) {
    while (next_ < matrix_.option_count() && steps_ < until) take_in(next_++);
    return next_ == matrix_.option_count();
  }

  // Of the valuations under which the demands leave a remainder, the one with the fewest values.
  std::vector<int> proof() const {
    const Valuation* best = nullptr;
    for (const Valuation& values : valuations_) {
      int64_t total = 0;
      for (int item = 0; item < length(values); ++item) {
        total += values[item] * (matrix_.low[item] % modulus_);
      }
      const auto zeros = [](const Valuation& these) { return std::ranges::count(these, 0); };
      if (total % modulus_ != 0 && (!best || zeros(values) > zeros(*best))) best = &values;
    }
    return best ? std::vector<int>(best->begin(), best->end()) : std::vector<int>{};
  }

 private:
  using Valuation = std::vector<uint16_t>;  // by primary item

  void take_in(int option) {
    worths_.assign(valuations_.size(), 0);
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      const int item = matrix_.items[entry], weight = matrix_.weights[entry] % modulus_;
      ++steps_;
      if (item >= matrix_.primary_count() || matrix_.low[item] != matrix_.high[item]) continue;
      if (!std::exchange(met_[item], true)) {
        valuations_.emplace_back(matrix_.primary_count())[item] = 1;
        worths_.push_back(0);
        steps_ += matrix_.primary_count() / kValuesPerStep;
      }
      for (int k = 0; k < length(worths_); ++k) worths_[k] += weight * valuations_[k][item];
      steps_ += length(worths_) / 4;
    }
    int pivot = -1, divisor = modulus_;
    for (int k = 0; k < length(worths_); ++k) {
      if (worths_[k] == 0 || (worths_[k] %= modulus_) % divisor == 0) continue;
      divisor = std::gcd(int(worths_[k]), modulus_);
      pivot = k;
    }
    if (pivot >= 0) eliminate(pivot, divisor);
  }

  // The pivot's worth has `divisor` in common with the modulus, and no other worth has less.
  void eliminate(int pivot, int divisor) {
    int inverse = 1;
    while (inverse * worths_[pivot] % modulus_ != divisor) ++inverse;
    Valuation values = std::move(valuations_[pivot]);
    for (int k = 0; k < length(worths_); ++k) {
      if (k == pivot || worths_[k] == 0) continue;
      add_multiple(valuations_[k], values, modulus_ - worths_[k] / divisor * inverse % modulus_);
    }
    valuations_.erase(valuations_.begin() + pivot);
    if (divisor > 1) {
      add_multiple(valuations_.emplace_back(values.size()), values, modulus_ / divisor);
      if (std::ranges::max(valuations_.back()) == 0) valuations_.pop_back();
    }
  }

  // Multiplying by the reciprocal can be vectorized, as division cannot. It may fall one short.
  void add_multiple(Valuation& sum, const Valuation& values, uint16_t factor) {
    const uint16_t modulus = modulus_, reciprocal = 65536 / modulus_;
    for (size_t item = 0; item < sum.size(); ++item) {
      const uint16_t whole = sum[item] + factor * values[item];
      const uint16_t rest = whole - uint16_t(uint32_t{whole} * reciprocal >> 16) * modulus;
      sum[item] = rest >= modulus ? rest - modulus : rest;
    }
    steps_ += 1 + length(sum) / kValuesPerStep;
  }

  static constexpr int kValuesPerStep = 32;

  const Matrix& matrix_;
  int modulus_, next_ = 0;
  int64_t steps_ = 0;
  std::vector<char> met_;  // by primary item: whether an option so far holds it
  std::vector<Valuation> valuations_;
  std::vector<int64_t> worths_;  // by valuation: the worth of the option in hand
};

}  // namespace dlx
