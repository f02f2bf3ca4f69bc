#pragma once

#include <map>

#include "config/load/symbols.hpp"
#include "expr/syntax/script.hpp"

namespace lamplighter::config {

struct Loader;

/// Reads the script files of a house and its packs, and gives meaning to the types that they declare.
class Scripts {
 public:
  explicit Scripts(Loader& loader) : loader_{loader} {}

  /// Declares the records and functions in the scope's files. The adapters must be known, for the ids of devices.
  void declare(Scope& scope);
  /// Compiles those functions, once every name is declared.
  void compile(Scope& scope);
  /// The type that a variable's `holds` gives.
  DeclaredType type_of(const Scope& scope, const Node& holds);

 private:
  struct File {
    std::uint32_t index = kNone;
    expr::Script script;
  };
  struct Body {
    const File* file;
    const expr::Declaration* function;
    ProgramId program;
  };
  struct Unfilled {
    const File* file;
    const expr::Declaration* record;
    bool is_being_filled = false;
  };

  const File& read(const fs::path& path);
  void declare_record(Scope& scope, const File& file, const expr::Declaration& record);
  void fill_record(const Scope& scope, std::uint32_t id, int depth = 0);
  void declare_function(Scope& scope, const File& file, const expr::Declaration& function);
  /// The offsets in `written` are from `start`.
  DeclaredType resolve(const Scope& scope, const expr::WrittenType& written, Place start);

  Loader& loader_;
  /// A pack that is used twice is read once.
  std::map<fs::path, File> files_;
  std::multimap<const Scope*, Body> bodies_;
  /// The records that have a name, and no fields yet.
  std::map<std::uint32_t, Unfilled> unfilled_;
  /// Of all records, with those that they inherit.
  std::size_t field_count_ = 0;
};

}  // namespace lamplighter::config
