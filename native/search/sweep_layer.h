// Makes the layers of a sweep, and finds the ways back through them. algorithms/sweep/layers.py is
// the specification, and documents the functions.
//
// A builder has one Table for each of its threads, and a state's hash says which table it is in.
// Each thread first lists the successors of its part of the earlier layer, and then fills one
// table. So they need no lock. The caller gives a builder enough digits for its counts.
#pragma once

#include <cmath>
#include <future>
#include <thread>

#include "search/sweep_table.h"

namespace dlx::sweep {

class Builder {
 public:
  Builder() { reset(1, 1, 1, 0); }
  Builder(Builder&&) = default;

  void reset(int words, int digits, int threads, size_t expected) {
    require(words > 0 && digits > 0 && threads > 0 && threads <= 1024,
            "words, digits or threads are out of range");
    tables_.resize(threads);
    outboxes_.resize(threads * threads);
    on_threads([&](size_t k) { tables_[k].reset(words, digits, expected / threads); });
    words_ = words, digits_ = digits;
  }

  size_t size() const {
    size_t states = 0;
    for (const Table& table : tables_) states += table.size();
    return states;
  }

  size_t record_bytes() const { return (words_ + digits_) * sizeof(Word); }

  int64_t bit_length() const {
    std::vector<int64_t> lengths(tables_.size());
    on_threads([&](size_t k) { lengths[k] = tables_[k].bit_length(); });
    return std::ranges::max(lengths);
  }

  void dump(Word* records) const {
    std::vector<Word*> starts = {records};
    for (const Table& table : tables_) starts.push_back(starts.back() + table.records().size());
    on_threads([&](size_t k) { std::ranges::copy(tables_[k].records(), starts[k]); });
  }

  void follow(const Layer& earlier, const Step& step) {
    require(earlier.words == words_, "the layers do not go together");
    const size_t threads = tables_.size();
    // A lone thread works in small batches, so that its outbox stays in the cache.
    const size_t batches = threads > 1 ? 1 : earlier.size() / 2048 + 1;
    with_words(words_, [&](auto words) {
      for (size_t batch = 0; batch < batches; ++batch) {
        on_threads([&](size_t k) {
          list<words>(&outboxes_[k * threads], earlier.part(batch * threads + k, batches * threads),
                      step);
        });
        on_threads([&](size_t k) {
          for (size_t sender = 0; sender < threads; ++sender) {
            deliver<words>(outboxes_[sender * threads + k].all(), tables_[k], earlier.digits,
                           !step.costs.empty());
          }
        });
      }
    });
  }

  std::vector<Words> precede(const Builder& later, const Layer& reached, const Step& step) {
    require(&later != this && later.words_ == words_ && reached.words == words_,
            "the layers do not go together");
    std::vector<Words> solutions(step.move_count(), Words(later.digits_ + reached.digits + 1));
    with_words(words_, [&](auto words) {
      constexpr int kWords = words;
      step.successors<kWords>(reached, [&](const Word* record, int move, const Word* after) {
        Word hash = hash_of<kWords>(after, words_);
        const Word* ways_on = later.tables_[later.table_of(hash)].find<kWords>(after, hash);
        if (!ways_on) return;
        hash = hash_of<kWords>(record, words_);
        tables_[table_of(hash)].add<kWords>(record, hash, ways_on,
                                            std::min(later.digits_, digits_));
        add_product(solutions[move], {record + words_, size_t(reached.digits)},
                    {ways_on, size_t(later.digits_)});
      });
    });
    return solutions;
  }

 private:
  // The successors that one thread has listed for one table. Each is its hash, its cost or else the
  // address of its count in the earlier layer, and its state.
  struct alignas(64) Outbox : Buffer {};
  static constexpr int kHeader = 2;

  // The slots and tags of a table use the top and the middle of a hash, so this uses a new mix.
  size_t table_of(Word hash) const {
    return Word{uint32_t(hash ^ hash >> 32) * 0x9E3779B1u} * tables_.size() >> 32;
  }

  template <int kWords>
  void list(Outbox* outboxes, const Layer& earlier, const Step& step) {
    const int words = kWords ? kWords : words_;
    const Word* costs = step.costs.empty() ? nullptr : step.costs.data();
    for (size_t k = 0; k < tables_.size(); ++k) outboxes[k].truncate(0);
    step.successors<kWords>(earlier, [&](const Word* record, int move, const Word* after) {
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
    const bool is_large = table.slot_count() > 1 << 16;    // It has outgrown a core's own cache.
    for (size_t at = 0; at < outbox.size(); at += stride) {
      if (is_large && at + 2 * ahead < outbox.size()) {
        table.fetch_slot(outbox[at + 2 * ahead]);
        table.fetch_record(outbox[at + ahead]);
      }
      const Word *state = &outbox[at + kHeader], hash = outbox[at], value = outbox[at + 1];
      if (has_costs) {
        Word& least = *table.enter<kWords>(state, hash, &value, 1).first;
        least = std::min(least, value);
      } else {
        table.add<kWords>(state, hash, reinterpret_cast<const Word*>(uintptr_t(value)), digits);
      }
    }
  }

  // Calls work(k) for each table. A deferred call runs on the first thread that waits for it, so
  // this thread takes over from one that starts late on a busy machine.
  void on_threads(auto work) const {
    if (tables_.size() == 1) return work(0);
    std::vector<std::shared_future<void>> calls(tables_.size());
    for (size_t k = 0; k < calls.size(); ++k) calls[k] = std::async(std::launch::deferred, work, k);
    try {
      for (size_t k = 1; k < calls.size(); ++k)
        std::thread([call = calls[k]] { call.wait(); }).detach();
    } catch (const std::exception&) {  // The system has no more threads, so fewer do the work.
    }
    for (const auto& call : calls) call.wait();  // All must end before one of them throws.
    for (const auto& call : calls) call.get();
  }

  int words_ = 1, digits_ = 1;
  std::vector<Table> tables_;
  std::vector<Outbox> outboxes_;  // by the thread that lists, and then by table
};

// Puts the records that stay in `kept`, which is empty.
inline std::pair<double, double> prune(const Layer& layer, const std::vector<double>& prices,
                                       double limit, size_t width, Buffer& kept) {
  require(length(prices) == 64 * layer.words, "one price a bit");
  // The prices of a state's bits are looked up a byte at a time.
  std::vector<std::array<double, 256>> sums(8 * layer.words);
  for (size_t bit = 0; bit < prices.size(); ++bit) {
    const int top = 1 << bit % 8;
    for (int low = 0; low < top; ++low) sums[bit / 8][top + low] = sums[bit / 8][low] + prices[bit];
  }
  std::vector<double> estimates(layer.size());
  double least = INFINITY, cutoff = INFINITY;
  for (size_t k = 0; k < estimates.size(); ++k) {
    const Word* record = layer.record(k);
    // A lower estimate is still valid, so a tiny part of the state's hash may break ties.
    double sum = double(record[layer.words]) - uint32_t(hash_of<0>(record, layer.words)) * 0x1p-48;
    for (int w = 0; w < layer.words; ++w) {
      for (int b = 0; b < 8; ++b) sum += sums[8 * w + b][record[w] >> 8 * b & 255];
    }
    least = std::min(least, estimates[k] = sum <= limit ? sum : INFINITY);
  }
  if (estimates.size() > width) {
    std::vector<double> ranked = estimates;
    std::ranges::nth_element(ranked, ranked.begin() + width);
    cutoff = ranked[width];
  }
  // Which records stay cannot be predicted, so each is copied, and then perhaps written over.
  Word *const first = kept.append(layer.records.size()), *next = first;
  for (size_t k = 0; k < estimates.size(); ++k) {
    for (size_t w = 0; w < layer.stride(); ++w) next[w] = layer.record(k)[w];
    next += layer.stride() * (estimates[k] < cutoff);
  }
  kept.truncate(next - first);
  return {least, cutoff};
}

class Arrivals {
 public:
  // A move, and the record before it with the digits of the wanted layer.
  using Way = std::pair<int, Words>;
  const int words, digits;

  explicit Arrivals(const Layer& wanted) : words(wanted.words), digits(wanted.digits) {
    wanted_.assign(wanted.records.begin(), wanted.records.end());
    numbers_.reset(words, 1, 2 * wanted.size());
    for (size_t k = 0; k < wanted.size(); ++k) {
      const Word *state = wanted.record(k), next = numbers_.size();
      number_of_.push_back(*numbers_.enter<0>(state, hash_of<0>(state, words), &next, 1).first);
    }
    ways_.resize(numbers_.size());
  }

  void find(const Layer& reached, const Step& step) {
    require(reached.words == words, "the layers do not go together");
    // Few states are wanted, and most sources differ from them all in a bit that no move changes.
    Words state(words), sources, unchanged = step.unchanged_bits();
    std::vector<char> is_near(std::bit_ceil(16 * numbers_.size() + 1024));
    const auto near = [&](const Word* record) -> char& {
      for (int w = 0; w < words; ++w) state[w] = record[w] & unchanged[w];
      return is_near[hash_of<0>(state.data(), words) >> 32 & (is_near.size() - 1)];
    };
    for (size_t k = 0; k < numbers_.size(); ++k) near(&numbers_.records()[k * (words + 1)]) = true;
    for (size_t k = 0, size = reached.size(); k < size; ++k) {
      const Word* record = reached.record(k);
      if (near(record)) sources.insert(sources.end(), record, record + reached.stride());
    }
    const auto visit = [&](const Word* record, int move, const Word* after) {
      if (const Word* k = numbers_.find<0>(after, hash_of<0>(after, words))) {
        Words& source = ways_[*k].emplace_back(move, Words(words + digits)).second;
        std::copy_n(record, words + std::min(digits, reached.digits), source.begin());
      }
    };
    step.successors<0>({sources, words, reached.digits}, visit);
  }

  const std::vector<Way>& into(size_t k) const { return ways_[number_of_.at(k)]; }

  std::pair<std::vector<int>, Words> by_rank() {
    const auto precedes = [&](const Way& a, const Way& b) {
      return a.first != b.first ? a.first < b.first : is_less(&a.second[0], &b.second[0], words);
    };
    for (std::vector<Way>& ways : ways_) std::ranges::sort(ways, precedes);
    std::vector<int> moves(number_of_.size());
    Words earlier = wanted_;
    for (size_t k = 0; k < moves.size(); ++k) {
      Word *const state = &earlier[k * (words + digits)], *const rank = state + words;
      for (const auto& [move, record] : into(k)) {
        moves[k] = move;
        std::copy_n(record.begin(), words, state);
        if (is_less(rank, &record[words], digits)) break;
        bool carry = true;  // Adding the complement and 1 subtracts.
        for (int d = 0; d < digits; ++d) rank[d] = add_word(rank[d], ~record[words + d], carry);
      }
    }
    return {moves, earlier};
  }

 private:
  static bool is_less(const Word* a, const Word* b, int size) {
    while (size > 1 && a[size - 1] == b[size - 1]) --size;
    return a[size - 1] < b[size - 1];
  }

  Table numbers_;                       // It numbers the distinct wanted states.
  Words wanted_, number_of_;            // the wanted records, and the number of each one's state
  std::vector<std::vector<Way>> ways_;  // by number
};

}  // namespace dlx::sweep
