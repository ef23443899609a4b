// Finds the solutions that have certain ranks. algorithms/sweep/layers.py is the specification.
//
// Invariant: `places_` holds each walker's state, and a walker's rank is less than the number of
// ways to reach that state.
#pragma once

#include "search/sweep_layer.h"

namespace dlx::sweep {

class Walkers {
 public:
  // Each rank has `digits` words.
  Walkers(int words, int digits, Words ranks)
      : words_(words), digits_(digits), ranks_(std::move(ranks)) {
    paths_.resize(ranks_.size() / digits);
    place_of_.resize(paths_.size());
    arrivals_.resize(paths_.size() + 1);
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
        const size_t source = sources_.size(), size = words_ + std::min(digits_, reached.digits());
        arrivals_[place].push_back({move, source});
        sources_.insert(sources_.end(), record, record + size);
        sources_.resize(source + words_ + digits_);
      });
    });
  }

  void step_back(const std::vector<std::vector<int>>& choices) {
    for (size_t place = 0; place < places_.size(); ++place) {
      std::ranges::sort(arrivals_[place], [&](const Arrival& a, const Arrival& b) {
        if (a.move != b.move) return a.move < b.move;
        return is_less(&sources_[a.source], &sources_[b.source], words_);
      });
    }
    // Most searches of `places_` find nothing, which is quickest in a sparse table.
    places_.reset(words_, 1, 4 * places_.size());
    for (size_t walker = 0; walker < paths_.size(); ++walker) {
      const Arrival taken = choose(&ranks_[walker * digits_], arrivals_[place_of_[walker]]);
      for (int option : choices.at(taken.move)) paths_[walker].push_back(option);
      place_of_[walker] = enter(&sources_[taken.source]);
    }
    for (std::vector<Arrival>& arrivals : arrivals_) arrivals.clear();
    sources_.clear();
  }

 private:
  struct Arrival {
    int move;
    size_t source;  // where the record that makes the move is in `sources_`
  };

  static bool is_less(const Word* a, const Word* b, int size) {
    while (size > 1 && a[size - 1] == b[size - 1]) --size;
    return a[size - 1] < b[size - 1];
  }

  // Finds the arrival in whose ways the rank falls, and makes it a rank among those ways.
  Arrival choose(Word* rank, const std::vector<Arrival>& arrivals) const {
    for (const Arrival& arrival : arrivals) {
      const Word* count = &sources_[arrival.source + words_];
      if (is_less(rank, count, digits_)) return arrival;
      bool carry = true;  // Adding the complement and 1 subtracts.
      for (int k = 0; k < digits_; ++k) rank[k] = add_word(rank[k], ~count[k], carry);
    }
    throw std::invalid_argument("a walker has no way back");
  }

  size_t enter(const Word* state) {
    return places_.add<0>(state, hash_of<0>(state, words_), nullptr, 0);
  }

  int words_, digits_;
  Words ranks_, sources_;
  Table places_;
  std::vector<size_t> place_of_;  // by walker: the number of its state in `places_`
  std::vector<std::vector<int>> paths_;
  std::vector<std::vector<Arrival>> arrivals_;  // by place
};

}  // namespace dlx::sweep
