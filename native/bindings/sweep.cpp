// Binds the sweep and the depth-first search. Python's integers become arrays of words here, and
// back.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <cstring>

#include "bindings/bindings.h"
#include "search/depth_first.h"
#include "search/sweep_order.h"
#include "search/sweep_walkers.h"

namespace dlx {
namespace {

using namespace sweep;
using Move = std::tuple<nb::int_, nb::int_, nb::int_>;
using RangeFields = std::tuple<int, Word, int64_t, int64_t, int64_t, int64_t>;
using RuleFields = std::tuple<int, int, std::vector<int>, bool>;
using StepFields = std::tuple<std::vector<Move>, std::vector<RangeFields>, nb::int_, nb::int_,
                              std::vector<int64_t>>;

static_assert(std::endian::native == std::endian::little,
              "words are read from little-endian bytes");

// Appends a number as this many words. Python raises an OverflowError if it does not fit.
void append(Words& words, const nb::int_& number, int count) {
  Word word = 0;
  if (count == 1 && nb::try_cast(number, word)) return words.push_back(word);
  const nb::bytes bytes(number.attr("to_bytes")(sizeof(Word) * count, "little"));
  const std::span<const Word> parts = view<Word>(bytes);
  require(length(parts) == count, "not a plain integer");
  words.insert(words.end(), parts.begin(), parts.end());
}

nb::object to_number(std::span<const Word> words) {
  if (words.size() == 1) return nb::int_(words[0]);
  const nb::bytes bytes(words.data(), words.size() * sizeof(Word));
  return nb::handle(reinterpret_cast<PyObject*>(&PyLong_Type)).attr("from_bytes")(bytes, "little");
}

Step to_step(const StepFields& fields, int words) {
  const auto& [moves, counters, need, keep, costs] = fields;
  Step step{};
  step.words = words;
  for (const auto& [forbid, put, add] : moves) {
    append(step.forbid, forbid, words);
    append(step.put, put, words);
    append(step.add, add, words);
  }
  for (const auto& [place, mask, least, most, first_safe, last_safe] : counters) {
    require(0 <= place && place / 64 < words && mask < Word{1} << 62 && first_safe >= 0,
            "a counter does not fit the state");
    step.counters.push_back({place, mask, least, most, first_safe, last_safe});
  }
  append(step.need, need, words);
  append(step.keep, keep, words);
  step.costs.assign(costs.begin(), costs.end());
  return step;
}

nb::bytes dump(const Layer& layer) {
  NewBytes bytes(layer.size() * layer.stride() * sizeof(Word));
  layer.between(0, layer.size(), [&](std::span<const Word> records) {
    std::memcpy(bytes.data, records.data(), records.size_bytes());
    bytes.data += records.size_bytes();
  });
  return bytes.object;
}

void follow(Layer& layer, const Layer& earlier, const StepFields& fields, size_t begin,
            size_t end) {
  const Step step = to_step(fields, layer.words());
  const WithoutGil unlocked;
  layer.follow(earlier, step, begin, end);
}

nb::list precede(Layer& layer, const Layer& later, const Layer& reached, const StepFields& fields,
                 size_t begin, size_t end) {
  const Step step = to_step(fields, layer.words());
  std::vector<Words> solutions;
  {
    const WithoutGil unlocked;
    solutions = layer.precede(later, reached, step, begin, end);
  }
  nb::list numbers;
  for (const Words& words : solutions) numbers.append(to_number(words));
  return numbers;
}

nb::list arrivals(const Layer& layer, const Layer& reached, const StepFields& fields, size_t begin,
                  size_t end) {
  const size_t words = layer.words();
  nb::list found;
  layer.arrivals(reached, to_step(fields, layer.words()), begin, end,
                 [&](const Word* record, int move, const Word* after) {
                   found.append(nb::make_tuple(to_number({record, words}), record[words], move,
                                               to_number({after, words})));
                 });
  return found;
}

void make_walkers(Walkers* self, int words, int digits, const std::vector<nb::int_>& ranks) {
  require(words > 0 && digits > 0, "words and digits must be positive");
  Words packed;
  for (const nb::int_& rank : ranks) append(packed, rank, digits);
  new (self) Walkers(words, digits, std::move(packed));
}

void look_back(Walkers& walkers, const Layer& reached, const StepFields& fields, size_t begin,
               size_t end) {
  const Step step = to_step(fields, walkers.words());
  const WithoutGil unlocked;
  walkers.look_back(reached, step, begin, end);
}

auto grow(const Graph& graph, const RuleFields& rule) {
  const auto& [start, window, heights, mirrored] = rule;
  Order order = Growth(graph, window, heights, mirrored).grow(start);
  return std::tuple(std::move(order.options), std::move(order.ends), std::move(order.widths),
                    std::move(order.first), std::move(order.last));
}

}  // namespace

void bind_sweep(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def(nb::init<const Matrix&, const std::vector<int>&, std::vector<bool>>(),
           nb::keep_alive<1, 2>())
      .def("grow", grow, nb::call_guard<WithoutGil>())
      .def("smooth", &Graph::smooth, nb::call_guard<WithoutGil>());
  nb::class_<Layer>(module, "Layer")
      .def(nb::init<>())
      .def("reset", &Layer::reset)
      .def_prop_ro("words", &Layer::words)
      .def_prop_ro("digits", &Layer::digits)
      .def("__len__", &Layer::size)
      .def("bit_length", &Layer::bit_length)
      .def("copy", &Layer::copy)
      .def("dump", dump)
      .def("load", [](Layer& layer, const nb::bytes& data) { layer.load(view<Word>(data)); })
      .def("follow", follow)
      .def("precede", precede)
      .def("prune", &Layer::prune, nb::call_guard<WithoutGil>())
      .def("arrivals", arrivals);
  nb::class_<Walkers>(module, "Walkers")
      .def("__init__", make_walkers)
      .def("look_back", look_back)
      .def("step_back", &Walkers::step_back, nb::call_guard<WithoutGil>())
      .def("paths", &Walkers::paths);
  nb::class_<Moves>(module, "Moves")
      .def(nb::init<const Matrix&, const std::vector<int>&>())
      .def_ro("options", &Moves::options);
  nb::class_<DepthFirst>(module, "DepthFirst")
      .def(nb::init<const Moves&>(), nb::keep_alive<1, 2>())
      .def("start", &DepthFirst::start)
      .def("advance", &DepthFirst::advance, nb::call_guard<WithoutGil>())
      .def("path", &DepthFirst::path)
      .def("open_levels", &DepthFirst::open_levels)
      .def("give_up", &DepthFirst::give_up)
      .def_prop_ro("done", &DepthFirst::done)
      .def_prop_ro("nodes", &DepthFirst::nodes);
}

}  // namespace dlx
