// Searches one classic sudoku with pencil marks in all lanes at once. Such a puzzle may need
// millions of guesses, where one with clues alone needs hundreds.
//
// The lanes share one stack of open positions: a guess pushes one, and an idle lane pops one. Every
// target runs kWidth lanes in the same order, so all find the same first solution.

class MarksSearch {
 public:
  explicit MarksSearch(MarksJob& job) : job_(job), stack_(job.open.size() / kMarks) {
    const uint8_t* mark = job.open.data();
    for (Position& position : stack_) {
      for (int cell = 0; cell < kCells; ++cell) {
        for (auto& bands : position.options)
          bands[cell / 27] |= uint32_t{*mark++ != 0} << cell % 27;
      }
    }
  }

  void run() {
    for (int pass = 0; pass < job_.passes && job_.found < job_.limit && fill_idle_lanes(); ++pass) {
      for (Group& group : groups_) {
        if (group.busy) step(group);
      }
    }
    for (const Group& group : groups_) {
      for_each_lane(group.busy, [&](int lane) { group.lanes.save(lane, stack_.emplace_back()); });
    }
    job_.open.resize(stack_.size() * kMarks);
    uint8_t* mark = job_.open.data();
    for (const Position& position : stack_) {
      for (int cell = 0; cell < kCells; ++cell) {
        for (const auto& bands : position.options) *mark++ = bands[cell / 27] >> cell % 27 & 1;
      }
    }
  }

 private:
  static constexpr int kWidth = 16;  // the lanes of the widest target
  static constexpr uint64_t kAllLanes = 0x1111111111111111 >> (64 - 4 * kLanes);

  struct Group {
    Lanes lanes;
    uint64_t busy = 0;
  };

  // Returns whether any lane is busy.
  bool fill_idle_lanes() {
    uint64_t busy = 0;
    for (Group& group : groups_) {
      for_each_lane(kAllLanes & ~group.busy, [&](int lane) {
        if (stack_.empty()) return;
        group.lanes.load(lane, stack_.back());
        group.busy |= uint64_t{1} << (4 * lane);
        stack_.pop_back();
      });
      busy |= group.busy;
    }
    return busy;
  }

  void step(Group& group) {
    Lanes& lanes = group.lanes;
    lanes.deduce();
    for_each_lane(lanes.solved() & group.busy, [&](int lane) {
      if (job_.found++ == 0) lanes.write(lane, job_.solution.data());
    });
    for_each_lane(lanes.stuck() & group.busy, [&](int lane) {
      lanes.guess(lane, lanes.fewest_options(lane), stack_.emplace_back());
    });
    group.busy &= ~(lanes.failed() | lanes.solved());
  }

  MarksJob& job_;
  std::vector<Position> stack_;
  Group groups_[kWidth / kLanes];
};

void search_marks(MarksJob& job) { MarksSearch(job).run(); }
