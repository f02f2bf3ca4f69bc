#pragma once

#include <memory>

#include "adapters/kit/values.hpp"

namespace lamplighter::jinja {
struct Node;
}

namespace lamplighter::adapters::mqtt {

/// A Jinja template of an announcement, or none.
class Template {
 public:
  Template() = default;
  /// A fault in it shows when it is used, so that the rest of the device works.
  explicit Template(const Value& source);

  explicit operator bool() const { return tree_ != nullptr || !fault_.empty(); }
  /// Throws expr::Error.
  [[nodiscard]] std::string render(const Value& variables) const;

 private:
  std::shared_ptr<const jinja::Node> tree_;
  std::string fault_;
};

/// The keys of an announcement, by their long names, whichever way the device has spelt them.
class Settings {
 public:
  explicit Settings(Value given) : given_{std::move(given)} {}

  /// The same keys, and where it lacks one, those of `shared`.
  [[nodiscard]] Settings with(const Settings& shared) const;
  [[nodiscard]] const Value& all() const { return given_; }

  [[nodiscard]] const Value& operator[](std::string_view key) const;
  /// Whether it is given as null, which takes away its default.
  [[nodiscard]] bool is_switched_off(std::string_view key) const;
  /// As Home Assistant turns any value into text: `true` is `True`.
  [[nodiscard]] std::string text(std::string_view key, std::string_view otherwise = {}) const;
  [[nodiscard]] double number(std::string_view key, double otherwise) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
  /// One value counts as a list of it.
  [[nodiscard]] expr::Items list(std::string_view key) const;
  /// With `~` filled in; empty if there is none. Throws expr::Error if it is no topic.
  [[nodiscard]] std::string topic(std::string_view key) const;

 private:
  Value given_;
};

}  // namespace lamplighter::adapters::mqtt
