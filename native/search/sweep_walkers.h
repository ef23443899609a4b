// Finds the solutions that have certain ranks. algorithms/sweep/layers.py is the specification.
//
// Invariant: `places_` holds each walker's state, and a walker's rank is less than the number of
// ways to reach that state.
#pragma once

#include <numeric>

#include "search/sweep_layer.h"

namespace dlx::sweep {

class Walkers {
 public:
  // Each rank has `digits` words.
  Walkers(int words, int digits, Words ranks)
      : words_(words),
        digits_(digits),
        ranks_(std::move(ranks)),
        place_of_(ranks_.size() / digits),
        paths_(place_of_.size()) {
    places_.reset(words, 1, 0);
    enter(Words(words).data());
  }

  int words() const { return words_; }
  const std::vector<std::vector<int>>& paths() const { return paths_; }

  void look_back(const Layer& reached, const Step& step, size_t begin, size_t end) {
    require(reached.words() == words_ && begin <= end && end <= reached.size(), "no such states");
    with_words(words_, [&](auto words) {
      constexpr int kWords = words;
      reached.successors<kWords>(step, begin, end, [&](auto record, int move, const Word* after) {
        const int64_t place = places_.find<kWords>(after, hash_of<kWords>(after, words_));
        if (place < 0) return;
        // A state that leads to a solution is reached in no more ways than there are solutions.
        arrivals_.push_back({int(place), move, sources_.size()});
        sources_.insert(sources_.end(), record,
                        record + words_ + std::min(digits_, reached.digits()));
        sources_.resize(arrivals_.back().source + words_ + digits_);
      });
    });
  }

  void step_back(const std::vector<std::vector<int>>& choices) {
    const std::vector<size_t> starts = sort_arrivals();
    std::vector<const Arrival*> taken;
    for (size_t walker = 0; walker < paths_.size(); ++walker) {
      const size_t place = place_of_[walker];
      taken.push_back(choose(&ranks_[walker * digits_], starts[place], starts[place + 1]));
      require(taken.back() && taken.back()->move < length(choices), "a walker has no way back");
    }
    // Most looks at the places miss, which is quickest in a sparse table.
    places_.reset(words_, 1, 4 * places_.size());
    for (size_t walker = 0; walker < paths_.size(); ++walker) {
      for (int option : choices[taken[walker]->move]) paths_[walker].push_back(option);
      place_of_[walker] = enter(&sources_[taken[walker]->source]);
    }
    arrivals_.clear();
    sources_.clear();
  }

 private:
  struct Arrival {
    int place, move;
    size_t source;  // where the record that makes the move is in sources_
  };

  static bool is_less(const Word* a, const Word* b, int size) {
    while (--size > 0 && a[size] == b[size]) {
    }
    return a[size] < b[size];
  }

  void subtract(Word* rank, const Word* count) const {
    Word borrow = 0;
    for (int k = 0; k < digits_; ++k) {
      const DoubleWord difference = DoubleWord{rank[k]} - count[k] - borrow;
      rank[k] = Word(difference);
      borrow = Word(difference >> 64) & 1;
    }
  }

  // Finds the arrival in whose ways the rank falls, and makes it a rank among those ways.
  const Arrival* choose(Word* rank, size_t begin, size_t end) const {
    for (size_t k = begin; k < end; ++k) {
      const Word* count = &sources_[arrivals_[k].source + words_];
      if (is_less(rank, count, digits_)) return &arrivals_[k];
      subtract(rank, count);
    }
    return nullptr;
  }

  size_t enter(const Word* state) {
    return places_.add<0>(state, hash_of<0>(state, words_), nullptr, 0);
  }

  // Sorts by place, move and source state. Returns where the arrivals at each place start.
  std::vector<size_t> sort_arrivals() {
    std::vector<size_t> starts(places_.size() + 1);
    for (const Arrival& arrival : arrivals_) ++starts[arrival.place];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Arrival> sorted(arrivals_.size());
    for (const Arrival& arrival : arrivals_) sorted[--starts[arrival.place]] = arrival;
    for (size_t place = 0; place < places_.size(); ++place) {
      std::sort(sorted.begin() + starts[place], sorted.begin() + starts[place + 1],
                [&](const Arrival& a, const Arrival& b) {
                  if (a.move != b.move) return a.move < b.move;
                  return is_less(&sources_[a.source], &sources_[b.source], words_);
                });
    }
    arrivals_ = std::move(sorted);
    return starts;
  }

  int words_, digits_;
  Words ranks_;
  Table places_;
  std::vector<size_t> place_of_;  // by walker: the number of its state in places_
  std::vector<std::vector<int>> paths_;
  std::vector<Arrival> arrivals_;
  Words sources_;
};

}  // namespace dlx::sweep
