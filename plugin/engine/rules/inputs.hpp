#pragma once

#include "engine/devices/reports.hpp"
#include "engine/rules/handovers.hpp"

namespace lamplighter::engine {

struct InputsUses {
  const House& house_;
  const Scheduler& scheduler_;
  const Instances& instances_;
  Step& step_;
  Entities& entities_;
  Variables& variables_;
  Tracer& tracer_;
  Alerts& alerts_;
  Publisher& publisher_;
  Commands& commands_;
  Reports& reports_;
  Changes& changes_;
  Pipeline& pipeline_;
  Runs& runs_;
  Handovers& handovers_;
};

/// Hands each input to the part that it is for.
class Inputs : Uses<InputsUses> {
 public:
  using Uses::Uses;

  /// Makes an input's own change to the state, and sets the step's verdict. The rounds that react to it come after.
  void apply(const Input& input);
  /// See Engine::preset.
  void preset(const std::string& name, const Value& value);

 private:
  static Verdict take(const input::Tick& /*tick*/) { return {}; }
  Verdict take(const input::Write& write);
  Verdict take(const input::Perform& perform);
  Verdict take(const input::Report& report);
  Verdict take(const input::Link& link);
  Verdict take(const input::Emit& emit);
  Verdict take(const input::Message& message);
  Verdict take(const input::Request& request);
  Verdict take(const input::Hangup& hangup);
  Verdict take(const input::Result& result);
  Verdict take(const input::Control& control);
  Verdict take(const input::Failure& failure);
  Verdict take(const input::Alert& alert);

  /// The entity with a name, or the members of a bank or group.
  [[nodiscard]] std::optional<std::vector<EntityId>> entities_named(const std::string& name) const;
  /// Adds the writes that give a value to whatever has this name. Throws expr::Error if nothing has.
  void add_writes(const std::string& name, const Value& value, std::vector<Write>& writes) const;
  Verdict write_from_outside(std::vector<Write> writes);
};

}  // namespace lamplighter::engine
