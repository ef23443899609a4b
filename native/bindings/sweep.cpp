// Binds the sweep and the depth-first search. Python's integers become arrays of words here, and
// back.
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>

#include "bindings/bindings.h"
#include "search/depth_first.h"
#include "search/sweep_layer.h"
#include "search/sweep_order.h"

namespace dlx {
namespace {

using namespace sweep;
using Move = std::tuple<nb::int_, nb::int_, nb::int_>;
using RangeFields = std::tuple<int, Word, int64_t, int64_t, int64_t, int64_t>;
using LayerFields = std::tuple<int, int, int, int, nb::ndarray<const uint8_t, nb::c_contig>>;
using StepFields = std::tuple<std::vector<Move>, std::vector<RangeFields>, nb::int_, nb::int_,
                              std::vector<int64_t>, nb::handle>;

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
  while (words.size() > 1 && words.back() == 0) words = words.first(words.size() - 1);
  if (words.size() == 1) return nb::int_(words[0]);
  const nb::bytes bytes(words.data(), words.size() * sizeof(Word));
  return nb::handle(reinterpret_cast<PyObject*>(&PyLong_Type)).attr("from_bytes")(bytes, "little");
}

Layer to_layer(const LayerFields& fields) {
  const auto& [position, words, digits, bits, data] = fields;
  const Layer layer{{reinterpret_cast<const Word*>(data.data()), data.size() / 8}, words, digits};
  require(words > 0 && digits > 0 && data.size() % (8 * layer.stride()) == 0, "not whole records");
  return layer;
}

Step to_step(const StepFields& fields, int words) {
  const auto& [moves, counters, need, keep, costs, choices] = fields;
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
  require(costs.empty() || costs.size() == moves.size(), "one cost a move");
  step.costs.assign(costs.begin(), costs.end());
  return step;
}

nb::bytes dump(const Builder& builder) {
  const NewBytes bytes(builder.size() * builder.record_bytes());
  builder.dump(reinterpret_cast<Word*>(bytes.data));
  return bytes.object;
}

void follow(Builder& builder, const LayerFields& fields, const StepFields& step_fields) {
  const Layer earlier = to_layer(fields);
  const Step step = to_step(step_fields, earlier.words);
  const WithoutGil unlocked;
  builder.follow(earlier, step);
}

nb::list precede(Builder& builder, const Builder& later, const LayerFields& fields,
                 const StepFields& step_fields) {
  const Layer reached = to_layer(fields);
  const Step step = to_step(step_fields, reached.words);
  std::vector<Words> solutions;
  {
    const WithoutGil unlocked;
    solutions = builder.precede(later, reached, step);
  }
  nb::list numbers;
  for (const Words& words : solutions) numbers.append(to_number(words));
  return numbers;
}

nb::tuple prune_layer(const LayerFields& fields, const std::vector<double>& prices, double limit,
                      size_t width) {
  Buffer kept;
  const auto [least, cutoff] = [&] {
    const WithoutGil unlocked;
    return prune(to_layer(fields), prices, limit, width, kept);
  }();
  return nb::make_tuple(nb::bytes(kept.data(), kept.all().size_bytes()), least, cutoff);
}

void make_arrivals(Arrivals* at, const LayerFields& wanted) { new (at) Arrivals(to_layer(wanted)); }

void find_arrivals(Arrivals& arrivals, const LayerFields& fields, const StepFields& step) {
  arrivals.find(to_layer(fields), to_step(step, arrivals.words));
}

nb::list ways_into(const Arrivals& arrivals, size_t k) {
  nb::list ways;
  for (const auto& [move, record] : arrivals.into(k)) {
    const nb::object state = to_number(std::span(record).first(arrivals.words));
    ways.append(nb::make_tuple(move, state, to_number(std::span(record).last(arrivals.digits))));
  }
  return ways;
}

nb::tuple by_rank(Arrivals& arrivals) {
  const auto [moves, records] = arrivals.by_rank();
  return nb::make_tuple(moves, nb::bytes(records.data(), records.size() * sizeof(Word)));
}

auto grow(const Graph& graph, int start, int window, std::vector<int> heights, bool mirrored) {
  const Rule rule{start, window, std::move(heights), mirrored};
  const Growth order(graph, rule);
  return std::tuple(order.options, order.ends, order.widths, order.first, order.last);
}

}  // namespace

void bind_sweep(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def(nb::init<const Matrix&, const std::vector<int>&, const std::vector<bool>&>(),
           nb::keep_alive<1, 2>())
      .def("grow", grow, nb::call_guard<WithoutGil>())
      .def("smooth", &Graph::smooth, nb::call_guard<WithoutGil>());
  nb::class_<Builder>(module, "Builder")
      .def(nb::init<>())
      .def("reset", &Builder::reset)
      .def("__len__", &Builder::size)
      .def("bit_length", &Builder::bit_length)
      .def("dump", dump)
      .def("follow", follow)
      .def("precede", precede);
  module.def("prune", prune_layer);
  nb::class_<Arrivals>(module, "Arrivals")
      .def("__init__", make_arrivals)
      .def("find", find_arrivals)
      .def("into", ways_into)
      .def("by_rank", by_rank);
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
