// The layers of a sweep. algorithms/sweep/layers.py is the specification, and documents the
// methods.
//
// A layer is one Table for each thread that fills it, and a state's hash says which table it is in.
// Each thread first lists the successors of its part of the earlier layer, and then fills one
// table. So they need no lock. The caller gives a layer enough digits for its counts.
#pragma once

#include <cmath>
#include <future>

#include "search/sweep_table.h"

namespace dlx::sweep {

class Layer {
 public:
  Layer() { reset(1, 1, 1, 0); }
  Layer(Layer&&) = default;

  void reset(int words, int digits, int threads, size_t expected) {
    require(words > 0 && digits > 0 && threads > 0 && threads <= 1024,
            "words, digits or threads are out of range");
    if (threads * threads != length(outboxes_) || threads != length(tables_)) {
      tables_ = std::vector<Table>(threads);
      outboxes_ = std::vector<Outbox>(threads * threads);
    }
    on_threads([&](size_t k) { tables_[k].reset(words, digits, expected / threads); });
    words_ = words, digits_ = digits, frozen_ = false;
  }

  int words() const { return words_; }
  int digits() const { return digits_; }
  int stride() const { return words_ + digits_; }

  size_t size() const {
    size_t states = 0;
    for (const Table& table : tables_) states += table.size();
    return states;
  }

  int64_t bit_length() const {
    std::vector<int64_t> lengths(tables_.size());
    on_threads([&](size_t k) { lengths[k] = tables_[k].bit_length(); });
    return std::ranges::max(lengths);
  }

  // Calls visit(records) for each stretch of the states from `begin` up to `end`.
  void between(size_t begin, size_t end, auto visit) const {
    for (const Table& table : tables_) {
      const size_t from = std::min(begin, table.size()), to = std::min(end, table.size());
      if (from < to) visit(table.records().subspan(from * stride(), (to - from) * stride()));
      begin -= from, end -= to;
    }
  }

  // Calls found(record, move, state), as Step::successors does, for a range of the states.
  template <int kWords>
  void successors(const Step& step, size_t begin, size_t end, auto found) const {
    assert(step.words == words_);
    between(begin, end, [&](auto records) { step.successors<kWords>(records, stride(), found); });
  }

  Layer copy() const {
    Layer other;
    other.tables_.clear();
    for (const Table& table : tables_) other.tables_.push_back(table.frozen());
    other.words_ = words_, other.digits_ = digits_, other.frozen_ = true;
    return other;
  }

  void load(std::span<const Word> records) {
    require(!frozen_ && records.size() % stride() == 0, "not the records of this layer");
    for (size_t at = 0; at < records.size(); at += stride()) {
      const Word hash = hash_of<0>(&records[at], words_);
      tables_[table_of(hash)].add<0>(&records[at], hash, &records[at + words_], digits_);
    }
  }

  void follow(const Layer& earlier, const Step& step, size_t begin, size_t end) {
    check_source(earlier, begin, end);
    require(step.costs.empty() || (digits_ == 1 && length(step.costs) == step.move_count()),
            "one cost a move, and one digit a cost");
    with_words(words_, [&](auto words) { follow_with<words>(earlier, step, begin, end); });
  }

  std::vector<Words> precede(const Layer& later, const Layer& reached, const Step& step,
                             size_t begin, size_t end) {
    check_source(reached, begin, end);
    check_source(later, 0, 0);
    require(!later.frozen_, "a copy cannot be searched");
    std::vector<Words> solutions(step.move_count(), Words(later.digits_ + reached.digits_ + 1));
    with_words(words_, [&](auto words) {
      constexpr int kWords = words;
      reached.successors<kWords>(step, begin, end, [&](auto record, int move, const Word* after) {
        const Word* ways_on = later.find<kWords>(after);
        if (!ways_on) return;
        const Word hash = hash_of<kWords>(record, words_);
        tables_[table_of(hash)].add<kWords>(record, hash, ways_on,
                                            std::min(later.digits_, digits_));
        add_product(solutions[move], {record + words_, size_t(reached.digits_)},
                    {ways_on, size_t(later.digits_)});
      });
    });
    return solutions;
  }

  // Afterward the layer can be read, but not searched or filled.
  std::pair<double, double> prune(const std::vector<double>& prices, double limit, size_t width) {
    require(length(prices) == 64 * words_, "one price a bit");
    // The prices of a state's bits are looked up a byte at a time.
    std::vector<std::array<double, 256>> sums(8 * words_);
    for (size_t bit = 0; bit < prices.size(); ++bit) {
      const int top = 1 << bit % 8;
      for (int low = 0; low < top; ++low)
        sums[bit / 8][top + low] = sums[bit / 8][low] + prices[bit];
    }
    std::vector<double> estimates(size());
    double *next = estimates.data(), least = INFINITY, cutoff = INFINITY;
    each_record(0, size(), [&](const Word* record) {
      // A lower estimate is still valid, so a tiny part of the state's hash may break ties.
      double sum = double(record[words_]) - uint32_t(hash_of<0>(record, words_)) * 0x1p-48;
      for (int w = 0; w < words_; ++w) {
        for (int k = 0; k < 8; ++k) sum += sums[8 * w + k][record[w] >> 8 * k & 255];
      }
      least = std::min(least, *next++ = sum <= limit ? sum : INFINITY);
    });
    if (size() > width) {
      std::vector<double> ranked = estimates;
      std::ranges::nth_element(ranked, ranked.begin() + width);
      cutoff = ranked[width];
    }
    next = estimates.data();
    for (Table& table : tables_) table.filter([&] { return *next++ < cutoff; });
    frozen_ = true;
    return {least, cutoff};
  }

  // Calls found(record, move, state) for the moves from `reached` that lead into this layer.
  void arrivals(const Layer& reached, const Step& step, size_t begin, size_t end,
                auto found) const {
    check_source(reached, begin, end);
    // Few states are wanted, and most sources differ from them all in a bit that no move changes.
    Words state(words_), sources;
    const Words unchanged = step.unchanged_bits();
    const auto hash_unchanged = [&](const Word* record) {
      for (int w = 0; w < words_; ++w) state[w] = record[w] & unchanged[w];
      return hash_of<0>(state.data(), words_);
    };
    std::vector<char> is_wanted(std::bit_ceil(16 * size() + 1024));
    const auto wanted = [&](const Word* record) -> char& {
      return is_wanted[hash_unchanged(record) >> 32 & (is_wanted.size() - 1)];
    };
    each_record(0, size(), [&](const Word* record) { wanted(record) = true; });
    reached.each_record(begin, end, [&](const Word* record) {
      if (wanted(record)) sources.insert(sources.end(), record, record + reached.stride());
    });
    step.successors<0>(sources, reached.stride(), [&](auto record, int move, const Word* after) {
      if (find<0>(after)) found(record, move, after);
    });
  }

 private:
  // The successors that one thread has listed for one table. Each is its hash, its cost or else the
  // address of its count in the earlier layer, and its state.
  struct alignas(64) Outbox : Buffer {};
  static constexpr int kHeader = 2;

  void check_source(const Layer& source, size_t begin, size_t end) const {
    require(!frozen_, "a copy cannot be filled");
    require(&source != this && source.words_ == words_, "the layers do not go together");
    require(begin <= end && end <= source.size(), "no such states");
  }

  void each_record(size_t begin, size_t end, auto visit) const {
    between(begin, end, [&](std::span<const Word> records) {
      for (size_t at = 0; at < records.size(); at += stride()) visit(&records[at]);
    });
  }

  // The slots and tags of a table use the top and the middle of a hash, so this uses a new mix.
  size_t table_of(Word hash) const {
    return Word{uint32_t(hash ^ hash >> 32) * 0x9E3779B1u} * tables_.size() >> 32;
  }

  template <int kWords>
  const Word* find(const Word* state) const {
    const Word hash = hash_of<kWords>(state, words_);
    const Table& table = tables_[table_of(hash)];
    const int64_t number = table.find<kWords>(state, hash);
    return number < 0 ? nullptr : table.count_at(number);
  }

  template <int kWords>
  void follow_with(const Layer& earlier, const Step& step, size_t begin, size_t end) {
    const size_t threads = tables_.size();
    // A lone thread works in small batches, so that its outbox stays in the cache.
    const size_t batch = threads > 1 ? end - begin : 2048;
    for (; begin < end; begin += batch) {
      const size_t states = std::min(batch, end - begin);
      on_threads([&](size_t k) {
        list<kWords>(&outboxes_[k * threads], earlier, step, begin + states * k / threads,
                     begin + states * (k + 1) / threads);
      });
      on_threads([&](size_t k) {
        for (size_t sender = 0; sender < threads; ++sender) {
          deliver<kWords>(outboxes_[sender * threads + k].all(), tables_[k], earlier.digits_,
                          !step.costs.empty());
        }
      });
    }
  }

  template <int kWords>
  void list(Outbox* outboxes, const Layer& earlier, const Step& step, size_t begin, size_t end) {
    const int words = kWords ? kWords : words_;
    const Word* costs = step.costs.empty() ? nullptr : step.costs.data();
    for (size_t k = 0; k < tables_.size(); ++k) outboxes[k].clear();
    earlier.successors<kWords>(step, begin, end, [&](auto record, int move, const Word* after) {
      const Word hash = hash_of<kWords>(after, words);
      Word* entry = outboxes[table_of(hash)].append(kHeader + words);
      entry[0] = hash;
      entry[1] = costs ? record[words] + costs[move] : reinterpret_cast<uintptr_t>(record + words);
      for (int w = 0; w < words; ++w) entry[kHeader + w] = after[w];
    });
  }

  template <int kWords>
  void deliver(std::span<const Word> outbox, Table& table, int earlier_digits,
               bool has_costs) const {
    const size_t stride = kHeader + (kWords ? kWords : words_), ahead = 12 * stride;
    const int digits = std::min(earlier_digits, digits_);  // Any others are 0.
    const bool is_large = table.is_large();
    for (size_t at = 0; at < outbox.size(); at += stride) {
      if (is_large && at + 2 * ahead < outbox.size()) {
        table.fetch_slot(outbox[at + 2 * ahead]);
        table.fetch_record(outbox[at + ahead]);
      }
      const Word *state = &outbox[at + kHeader], hash = outbox[at], value = outbox[at + 1];
      if (has_costs) {
        table.lower<kWords>(state, hash, value);
      } else {
        table.add<kWords>(state, hash, reinterpret_cast<const Word*>(uintptr_t(value)), digits);
      }
    }
  }

  // Calls work(k) for each table. Where the system has no more threads, this one does the work.
  void on_threads(auto work) const {
    std::vector<std::future<void>> helpers;
    for (size_t k = 1; k < tables_.size(); ++k) helpers.push_back(std::async(work, k));
    work(0);
    for (std::future<void>& helper : helpers) helper.get();
  }

  int words_ = 1, digits_ = 1;
  bool frozen_ = false;
  std::vector<Table> tables_;
  std::vector<Outbox> outboxes_;  // by the thread that lists, and then by table
};

}  // namespace dlx::sweep
