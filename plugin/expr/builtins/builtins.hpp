#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "expr/text/regex.hpp"
#include "expr/vm/budget.hpp"
#include "expr/vm/host.hpp"

namespace lamplighter::expr {

class Call;

struct Builtin {
  enum class Trait : std::uint8_t {
    pure,
    changes,  ///< Changes an argument in place, or the house.
    draws,    ///< Uses the random generator.
  };

  std::string_view name;
  Value (*run)(Call&);
  Trait trait = Trait::pure;
  std::optional<Query> query = std::nullopt;
};

/// All built-ins, by name.
const std::vector<Builtin>& builtins();
std::optional<std::uint32_t> find_builtin(std::string_view name);

// One table for each file of this folder.
std::span<const Builtin> number_builtins();
std::span<const Builtin> type_builtins();
std::span<const Builtin> text_builtins();
std::span<const Builtin> pattern_builtins();
std::span<const Builtin> encoding_builtins();
std::span<const Builtin> format_builtins();
std::span<const Builtin> collection_builtins();
std::span<const Builtin> time_builtins();
std::span<const Builtin> period_builtins();

/// A built-in's view of its arguments. Reading one charges the budget for its size and turns an
/// entity into its state. Once an unknown has been read, the call's result is unknown, whatever
/// the built-in returns or throws.
class Call {
 public:
  Call(const Builtin& builtin, std::span<const Value> arguments, Host& host, Budget& budget, RegexCache& patterns)
      : builtin_{builtin}, arguments_{arguments}, host_{host}, budget_{budget}, patterns_{patterns} {}

  [[nodiscard]] std::size_t size() const { return arguments_.size(); }
  /// As it was given; null if it was not.
  [[nodiscard]] const Value& raw(std::size_t index) const {
    return index < arguments_.size() ? arguments_[index] : absent_;
  }
  /// Null means absent.
  [[nodiscard]] bool has(std::size_t index) const { return !raw(index).is_null(); }

  Value known(const Value& value);
  /// The same where a number is needed, so that an attribute which a device lacks is unknown too.
  Value measured(const Value& value);
  Value value(std::size_t index) { return known(raw(index)); }
  /// With the entities inside it settled too. For reading only.
  Value data(std::size_t index);
  double number(std::size_t index);
  std::int64_t integer(std::size_t index);
  /// A string value.
  Value text(std::size_t index);
  /// The same, for work that costs so many instructions for each of its bytes.
  Value letters(std::size_t index, std::size_t byte_cost);
  /// Not charged for: for work that does not grow with the array.
  Array& array(std::size_t index);
  const Items& items(std::size_t index);
  /// Checks that `value` may be put into `target`.
  void admit(const Container& target, const Value& value);

  [[nodiscard]] bool met_unknown() const { return met_unknown_; }
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void needs(std::string_view wanted, std::size_t index) const;
  void check_text_size(std::size_t bytes) const;
  void check_count(std::size_t elements) const;
  /// Asks the host this built-in's query.
  Value ask();

  [[nodiscard]] Host& host() const { return host_; }
  [[nodiscard]] Budget& budget() const { return budget_; }
  [[nodiscard]] RegexCache& patterns() const { return patterns_; }

 private:
  const Builtin& builtin_;
  std::span<const Value> arguments_;
  Host& host_;
  Budget& budget_;
  RegexCache& patterns_;
  bool met_unknown_ = false;
  Value absent_;
};

/// A position in a sequence: negative ones count from the end, and all are clamped.
inline std::size_t clamp_position(std::int64_t position, std::size_t size) {
  const auto count = static_cast<std::int64_t>(size);
  return static_cast<std::size_t>(std::clamp<std::int64_t>(position < 0 ? position + count : position, 0, count));
}

/// The characters of a string from `from` up to `to`, which are in order and within it.
Value cut_text(const Value& text, std::size_t from, std::size_t to);

/// Where `part` first occurs in `text`, or npos. Unlike `find`, it takes linear time whatever they hold.
std::size_t find_text(std::string_view text, std::string_view part, Budget& budget);

/// A stable sort that, unlike the standard one, is safe with a comparison that contradicts
/// itself, and gives the same order everywhere.
template <class List, class GoesAfter>
void merge_sort(List& items, GoesAfter goes_after) {
  List merged(items.size());
  for (std::size_t width = 1; width < items.size(); width *= 2) {
    for (std::size_t start = 0; start < items.size(); start += 2 * width) {
      const std::size_t middle = std::min(start + width, items.size());
      const std::size_t end = std::min(middle + width, items.size());
      std::size_t left = start;
      std::size_t right = middle;
      for (std::size_t out = start; out < end; ++out) {
        const bool take_right = left == middle || (right < end && goes_after(items[left], items[right]));
        merged[out] = std::move(items[take_right ? right++ : left++]);
      }
    }
    items.swap(merged);
  }
}

}  // namespace lamplighter::expr
