#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/source.hpp"

/// The types that script files and `holds` declare. They are checked at load, and mean nothing at run time.
namespace lamplighter::config {

struct DeclaredType {
  /// Nobody can declare `null`. It is the type of that literal, and of the elements of an empty list.
  enum class Kind : std::uint8_t { any, number, text, boolean, null, record, list, map };

  static DeclaredType around(Kind kind, DeclaredType element);
  /// Of a list or map; `any` for the rest.
  [[nodiscard]] DeclaredType element() const { return inner ? *inner : DeclaredType{}; }
  [[nodiscard]] DeclaredType or_null() const { return {kind, true, is_declared, record, inner}; }

  Kind kind = Kind::any;
  bool may_be_null = false;
  /// Somebody has written it down. Otherwise it was inferred, and the value may yet become something wider.
  bool is_declared = false;
  /// Its place in Declarations::records.
  std::uint32_t record = kNone;
  std::shared_ptr<const DeclaredType> inner = {};
};

/// A field or a parameter.
struct TypedName {
  std::string name;
  DeclaredType type;
  std::string doc = {};
};

struct RecordType {
  [[nodiscard]] const TypedName* find(std::string_view field) const;

  /// With its instance's prefix.
  std::string name;
  std::string doc = {};
  std::vector<TypedName> fields = {};
};

struct Signature {
  std::string name;
  std::string doc;
  std::vector<TypedName> parameters;
  DeclaredType result;
  /// Of its name.
  Place place;
};

struct Declarations {
  [[nodiscard]] bool empty() const { return signatures.empty() && holds.empty(); }
  /// As it is written, with the instance's prefix on a record.
  [[nodiscard]] std::string spell(const DeclaredType& type) const;

  std::vector<RecordType> records;
  /// By their programs.
  std::map<std::uint32_t, Signature> signatures;
  /// By their variables.
  std::map<std::uint32_t, DeclaredType> holds;
};

}  // namespace lamplighter::config
