// Takes the easiest move again and again. This is the twin of sudoku_tools/grading/repertoire.py.
// Each technique must find the very move that its Python form finds, so ties break alike in both.
#pragma once

#include <map>
#include <string>

#include "sudoku/techniques/forcing.h"
#include "sudoku/techniques/rules.h"
#include "sudoku/techniques/singles.h"
#include "sudoku/techniques/uniqueness.h"
#include "sudoku/techniques/wings.h"

namespace dlx::grading {

using Finder = Found (*)(const Position&, int kind, int size);

// By the names of their Python forms.
inline const std::map<std::string, Finder> kFinders = {
    {"last_cell", last_cell},
    {"single", single},
    {"cage_sums", cage_sums},
    {"variant_rule", variant_rule},
    {"innies_and_outies", innies_and_outies},
    {"lock", lock},
    {"direct_lock", direct_lock},
    {"common_peer", common_peer},
    {"wing", wing},
    {"unique_loop", unique_loop},
    {"grave", grave},
    {"chain", chain},
    {"forcing_chains", forcing_chains},
};

struct Choice {
  int technique;  // its place in the Repertoire
  int cost;
  Move move;
};

// Some techniques, in order of cost.
struct Repertoire {
  // Each is its cost, its name, the two settings of its Finder, and whether it is only_if_stuck.
  using Techniques = std::vector<std::tuple<int, std::string, int, int, bool>>;
  Techniques techniques;
  std::vector<Finder> finders;

  explicit Repertoire(Techniques rows) : techniques(std::move(rows)) {
    for (const auto& row : techniques) finders.push_back(kFinders.at(std::get<std::string>(row)));
  }

  // For each technique, `unseen` keeps the first move that came after its last fruitless search.
  std::optional<Choice> easiest(Position& position, Ints& unseen) const {
    std::optional<Choice> best;
    for (int place = 0; place < length(techniques); ++place) {
      const auto& [cost, name, kind, size, only_if_stuck] = techniques[place];
      if (best && (best->cost <= cost || only_if_stuck)) break;
      position.count_as_fresh_from(unseen[place]);
      Found move = finders[place](position, kind, size);
      if (!move) unseen[place] = position.moves_played() + 1;
      if (move && (!best || cost + move->surcharge < best->cost)) {
        best = Choice{place, cost + move->surcharge, std::move(*move)};
      }
    }
    return best;
  }

  // Plays the easiest moves, at least one, until the grid is full or it is time to pause. Returns
  // the first of the hardest among them, or nothing as soon as no move costs at most `most`.
  std::optional<Choice> play(Position& position, int most, Clock::time_point pause) const {
    std::optional<Choice> hardest;
    Ints unseen(techniques.size());
    do {
      std::optional<Choice> choice = easiest(position, unseen);
      if (!choice || choice->cost > most) return std::nullopt;
      position.play(choice->move);
      if (!hardest || choice->cost > hardest->cost) hardest = std::move(choice);
    } while (!position.is_full() && Clock::now() < pause);
    return hardest;
  }
};

}  // namespace dlx::grading
