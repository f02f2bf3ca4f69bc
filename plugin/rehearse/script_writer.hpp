#pragma once

#include <string>
#include <vector>

#include "engine/view.hpp"
#include "store/journal/entry.hpp"

namespace lamplighter::rehearse {

/// Writes the text of a scenario.
class ScriptWriter {
 public:
  /// Unless it `keeps_shadow`, rules in shadow act in the scenario.
  ScriptWriter(const config::House& house, const std::string& name, engine::Millis start, bool keeps_shadow = false);

  void give(const std::string& name, const expr::Value& state, const expr::Value& attributes = {});
  void give(const engine::Reading& reading);
  void resume(const std::vector<engine::Record>& snapshot);
  /// `readings` are what the hubs then find changed, and `without` the adapters that are not back yet.
  void restart(engine::Millis down, const std::vector<engine::Reading>& readings,
               const std::vector<std::string>& without);
  void step(const std::string& text, const std::string& comment = {});
  /// Lets time pass until then, if any is left.
  void advance_to(engine::Millis wall);
  /// Lets time pass so that what is due at `due` happens at `wall`.
  void stall(engine::Millis due, engine::Millis wall);
  /// A step has let that time pass already.
  void skip_to(engine::Millis wall) { now_ = wall; }
  /// The step that makes an input happen; nothing for one that a scenario has no word for.
  void input(const engine::Input& given);
  /// Says something of the step before.
  void remark(const std::string& comment);
  /// The step before is refused.
  void refused(const std::string& reason);
  /// `devices` or `answer`, for one name.
  void setting(const char* key, const std::string& name, const expr::Value& value);
  /// Each with the time that it is expected at, or 0.
  void sent(const std::vector<std::pair<store::Entry::Output, engine::Millis>>& outputs);
  /// A whole file.
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] std::string name_of(const std::string& id) const;
  [[nodiscard]] std::string state_text(const std::string& name, const expr::Value& state,
                                       const expr::Value& attributes) const;
  [[nodiscard]] std::string reading_text(const engine::Reading& reading) const;
  void report(const engine::input::Report& report);
  void perform(const engine::input::Perform& perform);

  const config::House& house_;
  std::string head_;
  std::string given_;
  std::string resume_;
  std::string steps_;
  engine::Millis now_;
};

}  // namespace lamplighter::rehearse
