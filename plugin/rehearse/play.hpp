#pragma once

#include <map>
#include <optional>
#include <string>

#include "config/yaml/fields.hpp"
#include "rehearse/scenario_keys.hpp"
#include "rehearse/scenarios.hpp"
#include "rehearse/simulation.hpp"

namespace lamplighter::rehearse {

using config::Fields;
using config::Node;

/// A scenario file that has been read.
struct Script {
  Fields fields(const Node& node, std::string_view shape) { return {node, scenario_shape(shape), diagnostics}; }

  config::Sources sources;
  config::Diagnostics diagnostics;
  config::YamlReader yaml{sources, diagnostics};
};

/// Reports the unknown and missing keys of a scenario, at every depth.
void check_scenario(Script& script, const Node& scenario);

/// Houses that have been loaded, by what sets them apart.
using HouseCache = std::map<std::string, config::Loaded>;

/// One scenario being played. What happens is in play.cpp, and what must hold in checks.cpp.
class Play {
 public:
  Play(Script& script, std::filesystem::path house, const TestOptions& options, HouseCache& cache)
      : script_{script}, path_{std::move(house)}, options_{options}, load_{options.load}, cache_{cache} {}

  /// Returns the failure, ready to print, or "".
  std::string run(const Node& scenario);
  [[nodiscard]] const std::string& shown() const { return shown_; }

 private:
  /// Ends the scenario.
  struct Failure {
    config::Place place;
    std::string problem;
    /// Lines to show below it.
    std::string details;
  };

  void begin(const Fields& scenario);
  void steps(const Node& list);
  void step(const Node& node);
  engine::Verdict act(std::string_view key, const Node& node);
  engine::Verdict write(std::string_view key, const Node& node);
  engine::Verdict message(const Fields& fields);
  engine::Verdict request(const Fields& fields);
  engine::Verdict fire_hub_trigger(const Fields& fields);
  engine::Verdict control(const Node& node);
  void arrange(std::string_view key, const Node& node);
  void restart(const Fields& fields);
  engine::Verdict reload(const Node* edits);
  void report(const Node* devices, engine::Reading::Kind kind);
  void advance_to(const Node& node);

  void check_verdict(const engine::Verdict& verdict, const Node& step, const Node* refused);
  void check_sent(const Node& node, bool in_any_order);
  void check_expectation(const Node& node);
  void check_response(const Node& node);
  void check_alert(const Node& node);
  Value evaluate(const Node& node);
  /// An entry of `sent`, in the form of what is really sent.
  Simulation::Sent expected_sent(const Node& node, Millis after);

  /// A device's or switch's state and attributes as a scenario writes them.
  Value setting_for(const std::string& name, const Node& node);
  /// A value for `set`: text stays as typed where the target wants text.
  Value value_for(const std::string& name, const Node& node);
  /// The first moment from `after` on that a time, a weekday and time, or a date and time means.
  [[nodiscard]] Millis moment(const Node& node, Millis after) const;
  [[nodiscard]] std::string show_time(Millis wall) const;

  Script& script_;
  std::filesystem::path path_;
  const TestOptions& options_;
  config::LoadOptions load_;
  HouseCache& cache_;
  std::unique_ptr<Simulation> world_;
  /// Where an error that knows no place of its own is reported.
  config::Place place_;
  /// When `sent` was last checked.
  Millis checked_ = 0;
  std::uint64_t requests_ = 0;
  std::string shown_;
  bool is_lenient_ = false;
};

/// A node as plain data.
Value value_of(const Node& node);

}  // namespace lamplighter::rehearse
