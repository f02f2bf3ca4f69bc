#pragma once

#include <deque>
#include <functional>

#include "config/analysis/findings.hpp"
#include "model/declarations.hpp"

namespace lamplighter::config {

/// Says whether a value of one type can stand where another is declared. An object that is written out has a record
/// of its own here, with no name, so that it can be followed until it meets a declared one.
class RecordFit {
 public:
  using Report = std::function<void(std::uint32_t offset, Objection)>;

  RecordFit(const Declarations& declared, Report report) : declared_{declared}, report_{std::move(report)} {}

  /// Of an object with no fields yet.
  DeclaredType new_object();
  /// `offset` is where the field is written, or kNone if it is copied from a declared record.
  void add_field(const DeclaredType& object, std::string_view name, const DeclaredType& type, std::uint32_t offset);
  /// It may have any other fields too.
  void open(const DeclaredType& object);
  /// Of an object with the fields of all of these.
  DeclaredType merged(const std::vector<DeclaredType>& parts);
  DeclaredType type_of(const expr::Value& constant, std::uint32_t offset);

  [[nodiscard]] bool is_written_out(const DeclaredType& type) const;
  /// It is such an object, or a list of them, and so means nothing to another RecordFit.
  [[nodiscard]] bool holds_written_out(const DeclaredType& type) const {
    return type.inner ? holds_written_out(*type.inner) : is_written_out(type);
  }
  /// `any` if it is not known. If a declared record lacks it, that is reported.
  DeclaredType field(const DeclaredType& whole, std::string_view name, std::uint32_t offset);
  /// Of what is either this or that.
  [[nodiscard]] DeclaredType joined(const DeclaredType& one, const DeclaredType& other) const;
  /// Reports why `given` does not fit, if so. With `may_have_more`, a field that `wanted` lacks is reported only
  /// if it looks like a slip.
  void check(const DeclaredType& given, const DeclaredType& wanted, std::uint32_t offset, bool may_have_more = false);

 private:
  struct Object {
    RecordType record;
    /// For each field.
    std::vector<std::uint32_t> offsets;
    bool is_open = false;
  };

  [[nodiscard]] const RecordType& record_of(const DeclaredType& type) const;
  Object& object_of(const DeclaredType& type) { return objects_[type.record - declared_.records.size()]; }
  void check_fields(const DeclaredType& given, const DeclaredType& wanted, std::uint32_t offset, bool may_have_more);

  const Declarations& declared_;
  Report report_;
  std::deque<Object> objects_;
  /// The pairs of records that the outermost `check` has met. A record may hold itself, or another many times over.
  std::set<std::pair<std::uint32_t, std::uint32_t>> compared_;
  int depth_ = 0;
};

}  // namespace lamplighter::config
