#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/error.hpp"
#include "expr/text/suggest.hpp"
#include "expr/vm/host.hpp"
#include "expr/vm/program.hpp"

namespace lamplighter::expr {

/// What a name outside the program stands for.
struct Binding {
  enum class Kind : std::uint8_t {
    none,
    constant,  ///< Not a container: those come from slots.
    slot,      ///< Host::read(index).
    computed,  ///< The result of Host::function(index).
    prefix,    ///< Only the start of dotted names, like a pack's instance.
  };

  Kind kind = Kind::none;
  std::uint32_t index = 0;
  Value constant;
  /// What it is, if it cannot be assigned, such as "a switch".
  std::string_view read_only;
  std::string_view assign_hint;
  /// Those of its members that hold what a device has sent. What they lack is Value::missing().
  std::span<const std::string_view> reported_members;
  /// Those that may hold an entity's state, which a word for on or off is then compared with.
  std::span<const std::string_view> state_members;
  /// `name.0` is a name too.
  bool is_bank = false;
  /// All of its members, where they are known in advance.
  std::span<const std::string_view> members;
};

/// The names that a program may use without declaring them. With an environment, any other name
/// is a compile error; without one it is null, as in lexpjs.
class Environment {
 public:
  Environment() = default;
  Environment(const Environment&) = default;
  Environment& operator=(const Environment&) = delete;
  virtual ~Environment() = default;

  [[nodiscard]] virtual Binding find(std::string_view name) const = 0;
  /// See IdLength. `find` is then asked for the id.
  [[nodiscard]] virtual std::size_t id_length(std::string_view /*source*/) const { return 0; }
  /// What a word such as `on` says of a state that is true or false, if it says anything.
  [[nodiscard]] virtual std::optional<bool> truth_of_word(std::string_view /*word*/) const { return std::nullopt; }
  /// What to write in place of an unknown name, if it knows better than the nearest spelling.
  [[nodiscard]] virtual std::string hint_for(std::string_view /*name*/) const { return {}; }
  /// An index for Host::function.
  [[nodiscard]] virtual std::optional<std::uint32_t> find_function(std::string_view name) const = 0;
  virtual void suggest_names(Suggestion& suggestion) const = 0;
  virtual void suggest_functions(Suggestion& suggestion) const = 0;
  /// The full form of a name written out as a query's first argument. Throws Error if it can tell
  /// that there is no such thing.
  [[nodiscard]] virtual std::string qualify(Query query, std::string_view name) const = 0;
};

/// Something that a program may do to the world outside it.
struct Use {
  enum class Kind : std::uint8_t { read, write, entity, call, query, clock, random };

  Kind kind = Kind::read;
  /// The slot, entity, function or Query.
  std::uint32_t index = 0;
  std::uint32_t offset = 0;
};

struct Compiled {
  /// Not to be run if there are errors.
  Program program;
  std::vector<Error> errors;
  std::vector<Use> uses;
};

Compiled compile(std::string_view source, std::span<const std::string> parameters = {},
                 const Environment* environment = nullptr);

}  // namespace lamplighter::expr
