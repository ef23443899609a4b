// The clauses of the learning search, and which literals watch them.
//
// A clause says that at least one of its literals is true. It can force nothing while two of them
// are not false, so it *watches* just two, and is looked at only when one of those turns false.
// Its *glue* is the number of levels that its literals were on. The less glue, the more useful.
//
// Invariant: a clause is in the watch lists of its first two literals, and in no other.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <span>

#include "search/matrix.h"

namespace dlx::learning {

// Literal 2v says that variable v is in the solution, and 2v + 1 that it is out.
using Literal = int;
inline Literal in(int variable) { return 2 * variable; }
inline Literal out(int variable) { return 2 * variable + 1; }
inline Literal opposite(Literal literal) { return literal ^ 1; }
inline int variable_of(Literal literal) { return literal >> 1; }
inline bool is_out(Literal literal) { return literal & 1; }

class Clauses {
 public:
  static constexpr int kForever = 0;  // the glue of a clause that is never forgotten

  // While `blocker`, one of the clause's literals, is true, the clause need not be looked at.
  struct Watch {
    int clause;
    Literal blocker;
  };

  explicit Clauses(int variable_count) : watches_(2 * size_t(variable_count)) {}

  std::span<Literal> operator[](int clause) {
    return {literals_.data() + headers_[clause].begin, size_t(headers_[clause].size)};
  }
  std::vector<Watch>& watching(Literal literal) { return watches_[literal]; }
  int learned_literals() const { return learned_literals_; }

  int add(std::span<const Literal> literals, int glue) {
    assert(literals.size() >= 2);
    const int clause = length(headers_);
    headers_.push_back({length(literals_), length(literals), glue});
    literals_.insert(literals_.end(), literals.begin(), literals.end());
    watches_[literals[0]].push_back({clause, literals[1]});
    watches_[literals[1]].push_back({clause, literals[0]});
    if (glue != kForever) learned_literals_ += length(literals);
    return clause;
  }

  // Drops the half of the learned clauses with the most glue, and renumbers the others.
  void forget() {
    std::vector<int> ranked;
    for (int clause = length(headers_) - 1; clause >= 0; --clause) {
      if (headers_[clause].glue != kForever) ranked.push_back(clause);
      for (Literal literal : (*this)[clause].first(2)) watches_[literal].clear();
    }
    std::ranges::stable_sort(ranked, {}, [&](int clause) { return headers_[clause].glue; });
    for (int clause : std::span(ranked).subspan(ranked.size() / 2)) headers_[clause].size = 0;
    const std::vector<Header> headers = std::exchange(headers_, {});
    const std::vector<Literal> literals = std::exchange(literals_, {});
    learned_literals_ = 0;
    for (const Header& old : headers) {
      if (old.size > 0) add(std::span(literals).subspan(old.begin, old.size), old.glue);
    }
  }

 private:
  struct Header {
    int begin, size, glue;
  };

  std::vector<Header> headers_;
  std::vector<Literal> literals_;
  std::vector<std::vector<Watch>> watches_;  // by literal
  int learned_literals_ = 0;
};

}  // namespace dlx::learning
