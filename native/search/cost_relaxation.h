// The linear relaxation of a residual problem, in which an option may be taken in part.
//
// Give each item a *price*, and let an option's *reduced cost* be its cost less the prices of its
// items, each times its weight. A completion then costs its reduced costs, plus each price times
// the item's uses. The first sum is at least that of all the negative reduced costs, and an item's
// uses lie between its need and its room. So *any* prices give a valid lower bound, whatever the
// signs of the costs. Colored entries can be shared without limit, so they carry no price.
//
// Good prices come from the method of multipliers (Hestenes, Powell), also called the augmented
// Lagrangian. Each option has an *amount* from 0 to 1. An item's price is its *multiplier*, plus a
// *penalty* times how far the amounts leave it short, or less that for how far they overfill it.
// The options move their amounts one at a time, against their reduced costs, and then the prices
// become the new multipliers. Prices and amounts carry over from a node to its children, so a few
// rounds at each node are enough.
#pragma once

#include <cmath>
#include <numeric>

#include "search/residual.h"

namespace dlx {

class CostRelaxation {
 public:
  // Each sum is lowered by this share of the size of its terms, so that rounding never prunes.
  static constexpr double kRounding = 1e-12;

  CostRelaxation(const Matrix& matrix, const std::vector<double>& costs)
      : matrix_(matrix), options_(costs.size()), items_(matrix.item_count) {
    require(length(costs) == matrix.option_count(), "one cost an option");
    for (int option = 0; option < length(costs); ++option) options_[option].cost = costs[option];
    for (int entry = 0; entry < matrix.entry_count(); ++entry) {
      Item& item = items_[matrix.items[entry]];
      const int weight = matrix.weights[entry];
      item.divisor = std::gcd(item.divisor, weight);
      item.scale = std::min(item.scale, 1.0 / weight / weight);
    }
    // An item that needs many options can lack many, and its price would then overshoot.
    for (int item = 0; item < matrix.primary_count(); ++item) {
      double& scale = items_[item].scale;
      const double options_needed = matrix.low[item] * std::sqrt(scale);
      scale /= std::sqrt(std::max(options_needed, 1.0));
    }
    for (int entry = 0; entry < matrix.entry_count(); ++entry) {
      if (matrix.colors[entry] != 0) continue;
      const double weight = matrix.weights[entry];
      options_[matrix.owners[entry]].curvature +=
          weight * weight * items_[matrix.items[entry]].scale;
    }
  }

  double cost(int option) const { return options_[option].cost; }
  double reduced_cost(int option) const { return options_[option].reduced; }
  double amount(int option) const { return options_[option].amount; }
  const std::vector<int>& live() const { return live_; }  // as of the latest `load`
  int entry_count() const { return length(entries_); }
  int64_t ticks() const { return ticks_; }

  // The price of each item. It is 0 for those that are not in the loaded problem.
  std::vector<double> prices() const {
    std::vector<double> prices(items_.size());
    for (const Row& row : rows_) prices[row.item] = row.price;
    return prices;
  }

  // The prices of some items, and the amounts of the options for which that is not 0.
  struct Solution {
    std::vector<std::pair<int, double>> prices, amounts;
  };

  void save(Solution& solution) const {
    solution.prices.clear();
    solution.amounts.clear();
    for (const Row& row : rows_) solution.prices.emplace_back(row.item, row.price);
    for (int option : live_) {
      if (amount(option) > 0) solution.amounts.emplace_back(option, amount(option));
    }
  }

  // Makes the next `load` start from this solution.
  void restore(const Solution& solution) {
    unload();
    ++restores_;
    for (auto [item, price] : solution.prices) items_[item].price = price;
    for (auto [option, amount] : solution.amounts) {
      options_[option].amount = amount;
      options_[option].restores = restores_;
    }
  }

  // Copies the residual problem into compact arrays, which are swept many times.
  void load(const Residual& sets) {
    unload();
    sets.list_live(live_);
    for (int option : live_) {
      if (std::exchange(options_[option].restores, restores_) != restores_) {
        options_[option].amount = 0;
      }
      const int first = length(entries_);
      for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
        if (matrix_.colors[entry] != 0) continue;
        Item& item = items_[matrix_.items[entry]];
        if (item.row == kNoRow) add_row(matrix_.items[entry], sets);
        entries_.push_back({item.row, matrix_.weights[entry]});
        rows_[item.row].uses += matrix_.weights[entry] * options_[option].amount;
      }
      columns_.push_back({&options_[option], first, length(entries_)});
    }
    ticks_ += kTicksToLoadEntry * length(entries_);
  }

  // The bound at the present prices. It also sets the reduced costs.
  double evaluate() {
    double bound = 0, magnitude = 0;
    for (const Row& row : rows_) {
      bound += row.price * (row.price > 0 ? row.need : row.room);
      magnitude += std::abs(row.price) * std::max(row.need, row.room);
    }
    for (const Column& column : columns_) {
      const double loss = std::min(column.option->reduced = reduce(column), 0.0);
      bound += loss;
      magnitude -= loss;
    }
    ticks_ += kTicksToReadEntry * length(entries_);
    return bound - kRounding * magnitude;
  }

  // After `evaluate`: leaves out the options whose reduced cost is above `margin`, and makes that
  // cost infinite. Returns the mean size of the other reduced costs.
  double drop_costly_options(double margin) {
    double sum = 0;
    std::erase_if(columns_, [&](const Column& column) {
      Option& option = *column.option;
      if (option.reduced <= margin) {
        sum += std::abs(option.reduced);
        return false;
      }
      option.reduced = INFINITY;
      if (option.amount > 0) add_amount(column, -option.amount);
      return true;
    });
    return sum / (length(columns_) + 1);
  }

  // One round of the method, after `evaluate`. `penalty` is how far a price moves for each option
  // that its item lacks.
  void improve(double penalty) {
    // Most options have so high a reduced cost that their amount would stay 0.
    active_.resize(columns_.size());
    int count = 0;
    for (const Column& column : columns_) {
      active_[count] = &column;
      count += (column.option->reduced < penalty) | (column.option->amount > 0);
    }
    for (Row& row : rows_) row.penalty = penalty * items_[row.item].scale;
    const double inverse_penalty = 1 / penalty;
    for (int step = 0; step < kStepsPerRound; ++step) {
      for (Row& row : rows_) {
        row.multiplier = row.price;
        row.follow_uses();
      }
      for (int k = 0; k < count; ++k) move(*active_[k], inverse_penalty);
      for (int k = count - 1; k >= 0; --k) move(*active_[k], inverse_penalty);
    }
  }

 private:
  static constexpr int kNoRow = -1;
  static constexpr int kStepsPerRound = 3;  // A step costs far less than an `evaluate`.
  static constexpr int kTicksToLoadEntry = 8, kTicksToReadEntry = 2;

  // What carries over from node to node.
  struct Option {
    double cost = 0, reduced = 0, amount = 0;
    double curvature = 0;  // how fast its reduced cost rises with its amount, at a penalty of 1
    int64_t restores = 0;  // If this is behind `restores_`, the amount counts as 0.
  };
  struct Item {
    double price = 0;
    double scale = 1;  // on its penalty, so that items with large weights do not dominate
    int divisor = 0;   // Its weights, and so its uses, are multiples of this.
    int row = kNoRow;
  };

  // The loaded problem: a row for each item that a live option holds, and a column for each option.
  struct Row {
    int item;
    double need, room, price;
    double uses = 0, multiplier = 0, penalty = 0;

    // With uses between the need and the room, there is no penalty and the price tends to 0.
    void follow_uses() {
      price = std::max(multiplier + penalty * (need - uses), 0.0) +
              std::min(multiplier + penalty * (room - uses), 0.0);
    }
  };
  struct Entry {
    int row, weight;
  };
  struct Column {
    Option* option;
    int first, end;  // in entries_
  };

  void unload() {
    for (const Row& row : rows_) items_[row.item].price = row.price;
    for (const Row& row : rows_) items_[row.item].row = kNoRow;
    live_.clear();
    rows_.clear();
    entries_.clear();
    columns_.clear();
  }

  void add_row(int number, const Residual& sets) {
    Item& item = items_[number];
    int need = std::max(sets.item(number).need, 0), room = sets.usable_room(number);
    if (item.divisor > 1) {
      need = (need + item.divisor - 1) / item.divisor * item.divisor;
      room -= room % item.divisor;
    }
    item.row = length(rows_);
    rows_.push_back({number, double(need), double(room), item.price});
  }

  double reduce(const Column& column) const {
    double reduced = column.option->cost;
    for (int k = column.first; k < column.end; ++k) {
      reduced -= entries_[k].weight * rows_[entries_[k].row].price;
    }
    return reduced;
  }

  // Moves an option's amount to where its items' penalties would bring its reduced cost to 0.
  void move(const Column& column, double inverse_penalty) {
    const double amount = column.option->amount;
    const double wanted = amount - reduce(column) * inverse_penalty / column.option->curvature;
    const double change = std::clamp(wanted, 0.0, 1.0) - amount;
    ticks_ += kTicksToReadEntry * (column.end - column.first);
    if (change != 0) add_amount(column, change);
  }

  void add_amount(const Column& column, double change) {
    column.option->amount += change;
    for (int k = column.first; k < column.end; ++k) {
      Row& row = rows_[entries_[k].row];
      row.uses += entries_[k].weight * change;
      row.follow_uses();
    }
  }

  const Matrix& matrix_;
  std::vector<Option> options_;
  std::vector<Item> items_;
  std::vector<int> live_;
  std::vector<Row> rows_;
  std::vector<Entry> entries_;
  std::vector<Column> columns_;
  std::vector<const Column*> active_;
  int64_t ticks_ = 0, restores_ = 0;
};

}  // namespace dlx
