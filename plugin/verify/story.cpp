#include "verify/story.hpp"

#include "verify/chronicle.hpp"

namespace lamplighter::verify {
namespace {

/// Writes a chronicle as a scenario. Devices answer by their habits, which still fit once the house has been mended;
/// or, where no habit gives the right order, they are deaf and the scenario reports for them.
class ScenarioText {
 public:
  ScenarioText(const Stage& stage, const Chronicle& chronicle, const Ending& ending, Millis start, bool has_habits)
      : stage_{stage},
        beats_{chronicle.beats},
        has_habits_{has_habits},
        writer_{*stage.cone.house, ending.name, start} {
    for (const engine::Reading& each : chronicle.given) writer_.give(each);
    for (const Input& each : stage.cone.inputs) {
      if (each.given && each.kind != Input::Kind::device)
        writer_.give(each.name, each.kind == Input::Kind::variable ? *each.given : (*each.given)["state"]);
      if (!has_habits && each.is_commanded) writer_.setting("devices", each.name, "deaf");
    }
    for (std::size_t at = 1; at < beats_.size();) at = write(at);
    writer_.advance_to(chronicle.end);
    if (ending.check) ending.check(writer_);
  }

  [[nodiscard]] std::string text() const { return writer_.text(); }

 private:
  /// Writes one step, and gives the first beat that is no part of it.
  std::size_t write(std::size_t first) {
    const Beat& beat = beats_[first];
    std::size_t end = first + 1;
    for (std::uint32_t hub = 0; beat.kind == Beat::Kind::restart && end < beats_.size() && beats_[end].hub == hub &&
                                beats_[end].wall == beat.wall;
         ++hub)
      ++end;
    const std::span<const Beat> connections{beats_.data() + first + 1, end - first - 1};
    while (has_habits_ && end < beats_.size() && beats_[end].kind == Beat::Kind::answer) ++end;
    for (const Beat& each : std::span{beats_}.subspan(first, end - first)) {
      set("answer", each.answers, Value::object());
      if (has_habits_) set("devices", each.habits, "obedient");
    }
    switch (beat.kind) {
      case Beat::Kind::wait: writer_.advance_to(beat.wall); break;
      case Beat::Kind::input: writer_.input(beat.input); break;
      case Beat::Kind::answer:
        if (has_habits_) break;
        writer_.input(beat.input);
        writer_.remark("its answer");
        break;
      case Beat::Kind::restart: restart(beat.down, connections); break;
      case Beat::Kind::connect:
        writer_.input(engine::input::Report{beat.changed});
        for (const config::AdapterId id : stage_.hubs[beat.hub].adapters)
          writer_.input(engine::input::Link{stage_.cone.house->adapters[id].name, true});
        break;
      case Beat::Kind::check: writer_.step("sent: any"); break;
    }
    return end;
  }

  void set(const char* key, const std::map<std::string, Value>& wanted, const Value& usual) {
    for (const auto& [name, value] : wanted) {
      Value& present = present_.try_emplace(key + name, usual).first->second;
      if (!same_data(present, value)) writer_.setting(key, name, present = value);
    }
  }

  void restart(Millis down, std::span<const Beat> connections) {
    std::vector<engine::Reading> changed;
    for (const Beat& each : connections) changed.insert(changed.end(), each.changed.begin(), each.changed.end());
    std::vector<std::string> without;
    for (const Hub& hub : std::span{stage_.hubs}.subspan(connections.size())) {
      for (const config::AdapterId id : hub.adapters) without.push_back(stage_.cone.house->adapters[id].name);
    }
    writer_.restart(down, changed, without);
  }

  const Stage& stage_;
  const std::vector<Beat>& beats_;
  bool has_habits_;
  rehearse::ScriptWriter writer_;
  std::map<std::string, Value> present_;
};

}  // namespace

std::optional<Story> tell(const Stage& stage, const Path& path, const Ending& ending, const Options& options,
                          bool with_habits) {
  try {
    Chronicle chronicle{stage, path, ending.checked_from};
    std::string scenario = ScenarioText{stage, chronicle, ending, path.front().wall, with_habits}.text();
    if (options.run(scenario).find(ending.failure) == std::string::npos) return std::nullopt;
    chronicle.timeline.push_back({chronicle.end, Moment::Kind::outcome, ending.outcome});
    return Story{std::move(scenario), std::move(chronicle.timeline)};
  } catch (const expr::Error&) {
    return std::nullopt;
  }
}

}  // namespace lamplighter::verify
