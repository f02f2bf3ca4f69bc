#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The one table of keys. The loader accepts only what is in it, and the JSON Schema and the
/// manual's reference are made from it.
namespace lamplighter::config {

enum class Is : std::uint8_t {
  text,
  texts,  ///< One, or a list.
  number,
  integer,
  boolean,
  duration,
  time,
  times,
  expression,
  value,    ///< Any literal.
  choice,   ///< One of the words in `detail`.
  targets,  ///< Entities: a name, an expression, or a list of these.
  test,
  tests,
  events,
  actions,
  shape,        ///< The shape that `detail` names.
  shapes,       ///< A list of those.
  named,        ///< A map from names to that shape, or to any value if `detail` is empty.
  named_lists,  ///< A map from names to lists of that shape.
  names,        ///< For an adapter: patterns for things of the house, of the kinds that `detail` lists.
};

struct Key {
  std::string_view name;
  Is is;
  std::string_view meaning;
  /// For an adapter's expression, the names that it can use; for text, the kinds of things that it names, such as
  /// `rule`. There are spaces between.
  std::string_view detail = {};
  bool required = false;
  /// For an option of an event or a test: the keys that it goes with, or `*` for all. Those keys have none.
  std::string_view beside = {};
};

/// Devices and actions both have it.
inline constexpr Key kDelivery{
    "delivery", Is::choice,
    "What happens to a command that cannot be delivered: `owed` is sent when the device is back, "
    "`perishable` is dropped after a minute, and `guarded` is treated like an unlock.",
    "owed perishable guarded"};

struct Shape {
  std::string_view name;
  std::vector<Key> keys;
  /// The key that a bare value, given instead of the map, stands for.
  std::string_view shorthand = {};

  [[nodiscard]] const Key* find(std::string_view key) const;
};

/// In the order of the manual.
const std::vector<Shape>& shapes();
const Shape& shape_named(std::string_view name);
/// One shape for each action, named by its key.
const std::vector<Shape>& action_shapes();

/// The keys of a `call` that stand for all that a hub has there.
inline constexpr auto kHubTargets = std::to_array<std::string_view>({"area", "floor", "label", "device"});

std::vector<std::string_view> words_of(std::string_view text);
/// `words` has spaces between them.
bool lists_word(std::string_view words, std::string_view word);

}  // namespace lamplighter::config
