#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "config/yaml/yaml.hpp"
#include "model/keys.hpp"

namespace lamplighter::config {

/// The entries of a YAML map, checked against a shape: unknown and missing keys are reported.
class Fields {
 public:
  /// Null counts as an empty map, and any other value as the shape's shorthand.
  Fields(const Node& node, const Shape& shape, Diagnostics& diagnostics);
  Fields(const Node& node, std::string_view shape, Diagnostics& diagnostics)
      : Fields{node, shape_named(shape), diagnostics} {}

  /// The value of a key; nullptr if it is absent or empty.
  const Node* operator[](std::string_view key) const;
  /// The same, but an empty value counts.
  [[nodiscard]] const Node* given(std::string_view key) const;
  /// Where a key stands, or else the map.
  [[nodiscard]] Place place_of(std::string_view key) const;
  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// A key was misspelt or broken, so another may seem to be missing.
  [[nodiscard]] bool is_faulty() const { return faulty_; }

  /// The one of `keys` that is given, or "". More than one is reported.
  [[nodiscard]] std::string_view one_of(std::span<const std::string_view> keys) const;
  [[nodiscard]] std::string_view one_of(std::initializer_list<std::string_view> keys) const {
    return one_of(std::span{keys});
  }
  /// Reports each of `keys` that is given, as: `"key" why`.
  void forbid(std::initializer_list<std::string_view> keys, std::string_view why) const;

 private:
  struct Given {
    std::string_view key;
    Place place;
    const Node* value = nullptr;
  };

  [[nodiscard]] const Given* find(std::string_view key) const;
  void report_unknown(const Node::Entry& entry);

  const Shape& shape_;
  Diagnostics& diagnostics_;
  Place place_;
  std::vector<Given> given_;
  bool faulty_ = false;
};

/// Reports that `node` is not what is `wanted` there, unless it is broken.
void report_wrong_type(const Node& node, std::string_view wanted, Diagnostics& diagnostics);

/// The entries of a map by key; none for null. Anything else is reported.
std::vector<Node::Entry> entries_of(const Node* node, Diagnostics& diagnostics);

}  // namespace lamplighter::config
