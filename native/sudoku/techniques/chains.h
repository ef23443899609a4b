// Alternating chains. This is the twin of sudoku_tools/grading/techniques/chains.py.
#pragma once

#include <climits>
#include <tuple>

#include "sudoku/position.h"

namespace dlx::grading {

enum Chain { kXCycle, kYCycle, kXChain, kMixed };

constexpr std::array kLengths = {4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384};

inline int surcharge(int nodes) {
  return int(std::ranges::lower_bound(kLengths, nodes - 2) - kLengths.begin());
}

using Links = std::vector<std::pair<int, int>>;  // each from one option to another

inline Links strong_links(const Position& position, int kind) {
  const Board& board = position.board;
  const bool on_one_digit = kind == kXCycle || kind == kXChain;
  const int end = kind == kYCycle ? board.area : board.matrix.primary_count();
  Links links;
  for (int item = on_one_digit ? board.area : 0; item < end; ++item) {
    if (on_one_digit && !position.has_fresh_digit(board.holders[item][0])) continue;
    const Span pair = position.options(item);
    if (pair.size() != 2 || (kind != kMixed && !board.is_candidate(pair[1]))) continue;
    links.insert(links.end(), {{pair[0], pair[1]}, {pair[1], pair[0]}});
  }
  return links;
}

// A *joint* is an option that has a strong link.
// This lengthens the chains from 64 joints together, one strong link at a time. For each option,
// bit n of a word says what is known of it on the chains that start at the nth of those joints.
inline Found chain(const Position& position, int kind, int) {
  const Board& board = position.board;
  const Links strong = strong_links(position, kind);
  Ints joints, is_joint(board.cell_of.size());
  Links weak;
  for (const auto& [joint, _] : strong) {
    if (std::exchange(is_joint[joint], true)) continue;
    joints.push_back(joint);
    // Only a mixed chain has weak links within a cell.
    for (int item : board.row(joint).subspan(kind != kMixed)) {
      for (int peer : position.options(item)) {
        if (peer != joint) weak.emplace_back(joint, peer);
      }
    }
  }
  std::tuple best(INT_MAX, true, kNone, kNone);
  const auto& [fewest, is_open, start, end] = best;
  for (int first = 0; first < length(joints); first += 64) {
    std::vector<uint64_t> is_false(board.cell_of.size());
    auto is_true = is_false, is_peer = is_false, is_useful = is_false;
    for (int n = 0; n < 64 && first + n < length(joints); ++n) {
      is_false[joints[first + n]] = uint64_t{1} << n;
    }
    for (const auto& [joint, peer] : weak) is_peer[peer] |= is_false[joint];
    for (const auto& [joint, peer] : weak) {
      if (board.is_candidate(peer)) is_useful[joint] |= is_peer[peer];
    }
    for (int links = 1, has_grown = true; has_grown && links <= fewest; ++links) {
      has_grown = false;
      for (const auto& [from, to] : strong) {
        uint64_t added = is_false[from] & ~is_true[to];
        is_true[to] |= added;
        has_grown |= added != 0;
        for (added &= is_useful[to]; added; added &= added - 1) {
          const int n = std::countr_zero(added), joint = joints[first + n];
          const bool is_cycle = is_peer[to] >> n & 1 && board.cell_of[joint] != board.cell_of[to];
          if (joint == to || (!is_cycle && (kind == kXCycle || kind == kYCycle))) continue;
          best = std::min(best, std::tuple(links, !is_cycle, joint, to));
        }
      }
      for (const auto& [joint, peer] : weak) is_false[peer] |= is_true[joint];
    }
  }
  if (start == kNone) return std::nullopt;
  Ints ruled_out;
  std::ranges::set_intersection(position.candidates_in(board.row(start), {{start, end}}),
                                position.candidates_in(board.row(end)), back_inserter(ruled_out));
  return Move{kNone, ruled_out, {kind}, {start, end}, surcharge(2 * (fewest + is_open))};
}

}  // namespace dlx::grading
