#pragma once

#include "config/read/reader.hpp"

namespace lamplighter::config {

/// Reads tests and events that are followed all the time, and numbers what they must remember.
/// Saved state holds memories by that number, so the order of numbering must never change.
class ConditionReader {
 public:
  ConditionReader(const Reader& reader, std::uint32_t& memories) : reader_{reader}, memories_{&memories} {
    reader_.purity = Purity::watched;
  }
  /// For a test that is evaluated only when it is reached. Its timed parts still have to be followed
  /// all the time, so they go into `rule`'s tracked tests.
  ConditionReader(const Reader& reader, Rule* rule) : reader_{reader}, rule_{rule} {}

  Condition test(const Node& node);
  Event event(const Node& node);
  /// Whether a node is an event, as opposed to a test.
  static bool is_event(const Node& node);

 private:
  Condition combination(Condition::Kind kind, const Node& node);
  Condition tracked(const Node& node);
  Condition core(const Fields& fields, Place place);
  Condition with_options(Condition inner, const Fields& fields);
  Condition wrap(Condition inner, std::shared_ptr<const TimedOption> option, Place place);
  /// A test whose events need not last to have their effect, as in an `until`.
  Condition instant_test(const Node& node);
  Condition sequence(Condition inner, const Node& node);
  Condition test_from(const Fields& fields, const Node& node);

  Event event_from(const Fields& fields, std::string_view key);
  Subject subject(const Node& node);
  void read_subjects(const Fields& fields, const Node& node, Event& event);
  void read_options(const Fields& fields, Event& event);
  void read_hub_trigger(const Fields& fields, Event& event);
  void read_start(const Node& node, Event& event);
  Condition hub_condition(const Fields& fields);
  Field time_of(const Node& node);
  void read_route(const Fields& fields, Event& event);
  void read_topic(const Fields& fields, Event& event);
  std::shared_ptr<const Timing> timing(const Fields& fields, std::string_view key);
  void read_days(const Fields& fields, Timing& timing);
  void read_period(const Fields& fields, Timing& timing);
  static std::string_view event_key(const Fields& fields);

  Reader reader_;
  std::uint32_t* memories_ = nullptr;
  Rule* rule_ = nullptr;
  bool instant_ = false;
};

}  // namespace lamplighter::config
