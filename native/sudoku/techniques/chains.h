// Alternating chains. This is the twin of sudoku_tools/grading/techniques/chains.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

enum Chain { kXCycle, kYCycle, kXChain, kMixed };

constexpr std::array kLengths = {4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384};

inline int surcharge(int nodes) {
  return int(std::ranges::lower_bound(kLengths, nodes - 2) - kLengths.begin());
}

// Some sets of joints. The joints are numbered from 0 in the order of their options.
class JointSets {
 public:
  JointSets(int count, int joints) : width_((joints + 63) / 64), words_(size_t(count) * width_) {}
  bool operator==(const JointSets&) const = default;

  bool has(int set, int joint) const { return words_[set * width_ + joint / 64] >> joint % 64 & 1; }
  void add(int set, int joint) { words_[set * width_ + joint / 64] |= uint64_t{1} << joint % 64; }

  void add_all(int set, const JointSets& from, int source) {
    for (size_t word = 0; word < width_; ++word) {
      words_[set * width_ + word] |= from.words_[source * width_ + word];
    }
  }

  // The first set, and its first joint other than itself, that `other` has too.
  std::optional<std::pair<int, int>> first_shared(const JointSets& other) const {
    for (size_t word = 0; word < words_.size(); ++word) {
      for (uint64_t both = words_[word] & other.words_[word]; both; both &= both - 1) {
        const int set = int(word / width_),
                  joint = int(word % width_) * 64 + std::countr_zero(both);
        if (set != joint) return std::pair(set, joint);
      }
    }
    return std::nullopt;
  }

 private:
  size_t width_;
  std::vector<uint64_t> words_;
};

// Lengthens all chains together. Each level is a few passes over flat lists of links.
class ChainSearch {
 public:
  ChainSearch(const Position& position, int kind)
      : position_(position),
        board_(position.board),
        kind_(kind),
        joint_of_(board_.matrix.option_count(), kNone) {
    find_strong_links();
    find_peers();
  }

  Found find() {
    const int count = length(options_);
    // The ends that would rule something out, for each start: of any chain, and of a cycle.
    JointSets seen_by(length(joint_of_), count), useful(count, count), closing(count, count);
    for (const auto [joint, victim] : victims_) seen_by.add(victim, joint);
    for (const auto [joint, victim] : victims_) useful.add_all(joint, seen_by, victim);
    for (const auto [one, other] : weak_) {
      if (useful.has(one, other) && !share_cell(options_[one], options_[other]))
        closing.add(one, other);
    }

    levels_.emplace_back(count, count);
    while (true) {
      JointSets onward(count, count), ends(count, count);
      for (int joint = 0; joint < count; ++joint) onward.add(joint, joint);
      for (const auto [from, to] : weak_) onward.add_all(from, levels_.back(), to);
      for (const auto [from, to, item] : strong_) ends.add_all(from, onward, to);
      if (ends == levels_.back()) return std::nullopt;
      if (const auto cycle = ends.first_shared(closing))
        return move(cycle->first, cycle->second, true);
      if (kind_ == kXChain || kind_ == kMixed) {
        if (const auto open = ends.first_shared(useful))
          return move(open->first, open->second, false);
      }
      levels_.push_back(std::move(ends));
    }
  }

 private:
  struct StrongLink {
    int from, to, item;
  };
  struct Pair {
    int from, to;
  };

  // Clang 14 cannot compile std::ranges::equal_range against GCC's standard library.
  static std::span<const Pair> pairs_from(std::span<const Pair> pairs, int joint) {
    return {std::ranges::lower_bound(pairs, joint, {}, &Pair::from),
            std::ranges::upper_bound(pairs, joint, {}, &Pair::from)};
  }

  bool share_cell(int one, int other) const { return board_.cell_of[one] == board_.cell_of[other]; }

  void find_strong_links() {
    const bool on_one_digit = kind_ == kXCycle || kind_ == kXChain;
    const int first = on_one_digit ? board_.area : 0;
    const int end = kind_ == kYCycle ? board_.area : board_.matrix.primary_count();
    for (int item = first; item < end; ++item) {
      if (on_one_digit && !position_.has_fresh_digit(board_.holders[item][0])) continue;
      const Span pair = position_.options(item);
      if (pair.size() != 2 || (kind_ != kMixed && !board_.is_candidate(pair[1]))) continue;
      strong_.push_back({pair[0], pair[1], item});
      strong_.push_back({pair[1], pair[0], item});
      joint_of_[pair[0]] = joint_of_[pair[1]] = 0;
    }
    for (int option = 0; option < length(joint_of_); ++option) {
      if (joint_of_[option] == kNone) continue;
      joint_of_[option] = length(options_);
      options_.push_back(option);
    }
    for (StrongLink& link : strong_) link = {joint_of_[link.from], joint_of_[link.to], link.item};
  }

  // Each pair is written, and counted only if it is wanted. A branch would often be mispredicted.
  void find_peers() {
    size_t most = 0, weak = 0, victims = 0;
    for (int option : options_) {
      for (int item : board_.row(option)) most += position_.count(item);
    }
    weak_.resize(most);
    victims_.resize(most);
    for (int joint = 0; joint < length(options_); ++joint) {
      const int option = options_[joint];
      for (int item : board_.row(option)) {
        // Only a mixed chain has links within a cell, or ends that see a victim from its own cell.
        if (kind_ != kMixed && item < board_.area) continue;
        for (int peer : position_.options(item)) {
          weak_[weak] = {joint, joint_of_[peer]};
          weak += (peer != option) & (joint_of_[peer] != kNone);
          victims_[victims] = {joint, peer};
          victims += (peer != option) & board_.is_candidate(peer);
        }
      }
    }
    weak_.resize(weak);
    victims_.resize(victims);
  }

  // The first strong link from a joint, and weak link after it, that go on to `end` within `rest`.
  std::pair<StrongLink, int> next_links(int joint, int end, const JointSets& rest) const {
    for (const StrongLink& link : strong_) {
      if (link.from != joint) continue;
      for (const auto [from, to] : pairs_from(weak_, link.to)) {
        if (rest.has(to, end)) return {link, to};
      }
    }
    throw std::logic_error("a chain's levels do not lead to its end");
  }

  Move move(int start, int end, bool is_cycle) const {
    Move move{.options = {options_[start]}};
    int joint = start;
    for (int level = length(levels_) - 1; level > 0; --level) {
      const auto [link, next] = next_links(joint, end, levels_[level]);
      move.options.insert(move.options.end(), {options_[link.to], options_[next]});
      move.items.push_back(link.item);
      joint = next;
    }
    const auto is_last = [&](const StrongLink& link) {
      return link.from == joint && link.to == end;
    };
    move.items.push_back(std::ranges::find_if(strong_, is_last)->item);
    move.options.push_back(options_[end]);
    move.surcharge = surcharge(length(move.options) + (is_cycle ? 0 : 2));
    for (const Pair& one : pairs_from(victims_, start)) {
      for (const Pair& other : pairs_from(victims_, end)) {
        if (one.to == other.to) move.ruled_out.push_back(one.to);
      }
    }
    sort_and_dedupe(move.ruled_out);
    return move;
  }

  const Position& position_;
  const Board& board_;
  int kind_;
  Ints options_;                    // by joint
  Ints joint_of_;                   // by option
  std::vector<StrongLink> strong_;  // between joints, in both directions
  std::vector<Pair> weak_;          // between joints, in the order of `from`
  std::vector<Pair> victims_;       // from a joint to a candidate that is its peer, in that order
  std::vector<JointSets> levels_;   // the nth: by start, the ends within n strong links
};

inline Found chain(const Position& position, int kind) {
  return ChainSearch(position, kind).find();
}

}  // namespace dlx::grading
