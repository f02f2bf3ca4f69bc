#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expr/error.hpp"
#include "expr/syntax/lexer.hpp"

/// The outline of a script file: its records, and the heads of its functions. All offsets are from the file's start.
namespace lamplighter::expr {

/// `Piece`, `[Piece]` or `{Piece}`, perhaps with a `?`.
struct WrittenType {
  enum class Kind : std::uint8_t { named, list, map };

  Kind kind = Kind::named;
  std::string name = "any";
  std::uint32_t offset = 0;
  bool may_be_null = false;
  /// One, for a list or map.
  std::vector<WrittenType> element = {};
};

/// A record, a function, a field or a parameter.
struct Declaration {
  std::string name;
  std::uint32_t offset = 0;
  std::string doc;
  /// Of a function, its result. Of a record, the one that it extends, or `any`.
  WrittenType type;
  /// Its fields or parameters.
  std::vector<Declaration> parts;
  /// Where a function's body lies, which is an ordinary program.
  std::uint32_t body = 0;
  std::uint32_t end = 0;
};

struct Script {
  std::vector<Declaration> records;
  std::vector<Declaration> functions;
  /// A definition that has one is left out.
  std::vector<Error> errors;
};

/// A definition begins at the start of a line and lasts until the next, so a fault in one does not spread.
Script parse_script(std::string_view source, const IdLength& id_length = {});

/// Throws Error.
WrittenType parse_type(std::string_view source);

}  // namespace lamplighter::expr
