#pragma once

#include <string>
#include <vector>

#include "engine/evaluation.hpp"

/// Looking into a running house without changing it.
namespace lamplighter::engine {

/// Something that an expression read.
struct Glimpse {
  Cell cell;
  /// For an entity: the attribute, or nothing for its state.
  std::string member;
  Value value;
};

/// An evaluation that notes what it reads, and leaves the random generator alone.
class Inspection final : public Evaluation {
 public:
  explicit Inspection(Core& engine) : Evaluation{engine} {}
  Inspection(Core& engine, InstanceId id) : Evaluation{engine, id} {}

  Value read(std::uint32_t slot) override;
  Value state_of(EntityId entity) override;
  Value member_of(EntityId entity, std::string_view name) override;
  Value answer(expr::Query query, std::span<const Value> arguments) override;
  expr::Random& random() override { return random_; }

  std::vector<Glimpse> seen;
  /// What it depends on is not all in `seen`.
  bool is_open_ended = false;

 private:
  Value note(Glimpse glimpse);

  expr::Random random_ = core.state.counters.random;
};

/// How a test, or an event, stands at this moment.
struct Finding {
  /// The key that a house writes it with, or `expression`.
  std::string_view kind;
  /// An expression's source, or else what it waits for.
  std::string text;
  Place place;
  Truth verdict = Truth::unknown;
  /// For an expression: what it read, by name.
  std::vector<std::pair<std::string, Value>> values;
  /// It, or a part of it, read a private variable.
  bool is_private = false;
  /// The wall time at which a countdown ends or a schedule next falls due; 0 if there is none.
  Millis deadline = 0;
  std::string error;
  std::vector<Finding> parts;
};

/// The parts of a rule, labelled `when`, `on` and `if`; for a `keep`, `line 1` and on.
std::vector<std::pair<std::string, Finding>> inspect_instance(Core& core, InstanceId id);

/// The rest of the line at a place in the house's files.
std::string source_text(const House& house, Place place);

}  // namespace lamplighter::engine
