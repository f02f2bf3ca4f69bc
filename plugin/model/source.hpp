#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/value.hpp"

namespace lamplighter::config {

/// "No such thing", for any index.
inline constexpr std::uint32_t kNone = UINT32_MAX;
inline constexpr std::size_t npos = std::string_view::npos;

/// A byte in one of the files of a Sources.
struct Place {
  std::uint32_t file = kNone;
  std::uint32_t offset = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

/// Where the text of a YAML scalar begins, and the quote that it is written in, if any.
struct Origin {
  Place place;
  char quote = 0;
};

struct SourceFile {
  std::string path;
  /// UTF-8, with LF line ends.
  std::string text;
  /// Its lines are never shown.
  bool secret = false;
  /// Where each LF is. Sources fills it in.
  std::vector<std::uint32_t> line_ends;
  /// From the house's folder; for a file outside that, its own folder and name. A running house shows this, since
  /// where it lies on the server is no business of its clients.
  std::string short_path;
};

/// From 1, in characters, as editors count.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

/// The files that a house was loaded from, kept so that faults at run time can point into them.
class Sources {
 public:
  std::uint32_t add(SourceFile file);
  [[nodiscard]] const SourceFile& file(std::uint32_t index) const { return files_[index]; }
  [[nodiscard]] const std::deque<SourceFile>& files() const { return files_; }

  [[nodiscard]] Position position(Place place) const;
  /// `file:line:column`.
  [[nodiscard]] std::string cite(Place place) const;
  /// The same with the file's `short_path`.
  [[nodiscard]] std::string cite_shortly(Place place) const;
  /// To quote what is written at a place.
  [[nodiscard]] std::string rest_of_line(Place place) const;
  /// The same for a key, with what follows it in its map, even if that is written as a block of several lines.
  [[nodiscard]] std::string rest_of_map(Place place) const;
  /// Fills in the short paths, once all files are there.
  void shorten_paths(const std::function<std::string(const std::string& path)>& shorten);
  /// The place of byte `offset` of a scalar's `value`, allowing for quotes, escapes and folding.
  [[nodiscard]] Place within(Origin origin, std::string_view value, std::size_t offset) const;

 private:
  std::deque<SourceFile> files_;
};

/// Values that must not be shown.
class Secrets {
 public:
  void add(std::string secret);
  /// Text under four bytes cannot be told from ordinary text, and is left alone.
  [[nodiscard]] std::string redact(std::string text) const;
  /// With every text in it redacted.
  [[nodiscard]] expr::Value masked(const expr::Value& value) const;
  [[nodiscard]] bool empty() const { return secrets_.empty(); }

 private:
  /// Longest first.
  std::vector<std::string> secrets_;
};

struct Diagnostic {
  Place place;
  std::string problem;
  std::string hint;
  bool is_warning = false;
};

/// `file:line:column: error: problem`, then the line, a caret and the hint.
std::string render(const Diagnostic& diagnostic, const Sources& sources);

/// Collects faults, so that one run reports them all.
class Diagnostics {
 public:
  void error(Place place, std::string problem, std::string hint = {});
  void warning(Place place, std::string problem, std::string hint = {});
  template <class Amend>
  void amend_errors(Amend amend) {
    for (Diagnostic& each : all_) {
      if (!each.is_warning) amend(each);
    }
  }

  [[nodiscard]] std::size_t error_count() const { return errors_; }
  /// Past this point further ones are only counted, so there is no use in working out a hint.
  [[nodiscard]] bool is_full() const { return all_.size() >= kMostKept; }
  /// In the order of files and lines.
  [[nodiscard]] std::vector<Diagnostic> sorted() const;
  [[nodiscard]] std::string render(const Sources& sources, const Secrets& secrets) const;

 private:
  static constexpr std::size_t kMostKept = 200;

  void add(Diagnostic diagnostic);

  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
  std::size_t dropped_ = 0;
};

}  // namespace lamplighter::config
