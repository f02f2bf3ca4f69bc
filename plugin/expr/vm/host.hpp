#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "expr/random.hpp"
#include "expr/time/zone.hpp"
#include "expr/vm/program.hpp"

namespace lamplighter::expr {

/// The built-ins that only a house can answer.
enum class Query : std::uint8_t {
  get_entity,
  match_entities,
  is_rule_set,
  is_rule_enabled,
  get_rule,
  perform_action,
  alarm,
  sun_time,
  during,
  refuse,
};

/// All that a running expression can see beyond its own variables. Every value that a host gives
/// is frozen. Any of these may throw Error, and none may use the machine that called it.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  virtual Value read(std::uint32_t slot) = 0;
  virtual const Program& function(std::uint32_t index) = 0;
  /// Never an entity or a container.
  virtual Value state_of(EntityId entity) = 0;
  /// What stands for an entity where it must be true or false.
  virtual Value verdict_of(EntityId entity) { return state_of(entity); }
  /// Whether an entity is in the state that a word names, such as `locked` or `unavailable`: true, false or unknown.
  /// Null leaves it to the comparison of its state with the text.
  virtual Value is_in_state(EntityId /*entity*/, std::string_view /*word*/) { return {}; }
  virtual Value member_of(EntityId entity, std::string_view name) = 0;
  virtual Value answer(Query query, std::span<const Value> arguments) = 0;
  /// What `answer` would cost, in instructions.
  virtual std::size_t price_of(Query /*query*/, std::span<const Value> /*arguments*/) { return 0; }
  virtual Millis now() = 0;
  virtual const Zone& zone() = 0;
  virtual Random& random() = 0;
};

/// The host of an expression that stands alone: a fixed time and no house.
class LoneHost : public Host {
 public:
  LoneHost(Millis now, const Zone& zone, std::uint64_t seed) : now_{now}, zone_{zone}, random_{seed} {}

  Value read(std::uint32_t slot) override;
  const Program& function(std::uint32_t index) override;
  Value state_of(EntityId entity) override;
  Value member_of(EntityId entity, std::string_view name) override;
  Value answer(Query query, std::span<const Value> arguments) override;
  Millis now() override { return now_; }
  const Zone& zone() override { return zone_; }
  Random& random() override { return random_; }

 private:
  Millis now_;
  const Zone& zone_;
  Random random_;
};

}  // namespace lamplighter::expr
