#pragma once

#include <cstdint>
#include <deque>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "config/yaml/files.hpp"
#include "model/hash.hpp"
#include "model/source.hpp"

namespace lamplighter::config {

/// A piece of YAML with its place. Scalars stay text: what they mean depends on where they are.
/// An alias is the anchored node itself, and merge keys have been applied.
struct Node {
  /// `broken` stands where a fault has been reported already.
  enum class Kind : std::uint8_t { null, scalar, list, map, broken };
  enum class Tag : std::uint8_t { none, secret, env };
  struct Entry {
    const Node* key = nullptr;
    const Node* value = nullptr;
  };

  Kind kind = Kind::null;
  Tag tag = Tag::none;
  /// Written without quotes or a block sign.
  bool plain = true;
  Place place;
  Origin content;
  /// Also `null` or `~`, as written, for places that want text.
  std::string text;
  std::vector<const Node*> items;
  std::vector<Entry> entries;
  /// Nodes and levels in this tree, with aliases expanded.
  std::uint32_t weight = 1;
  std::uint32_t height = 1;

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }
  /// The value of a key of a map, or nullptr.
  [[nodiscard]] const Node* find(std::string_view key) const;
  /// The items of a list; nothing for null; otherwise just this node.
  [[nodiscard]] std::vector<const Node*> one_or_many() const;
  /// The entries of a map, by key.
  [[nodiscard]] std::vector<Entry> sorted_entries() const;
};

/// Changes with the content, but not with layout, comments, key order or descriptions.
/// Saved state holds these, so the result must stay the same in every release.
std::uint64_t fingerprint(const Node* node);

/// Adds a text file to `sources`, and gives its index. If it cannot be read as text, that is reported and the result is
/// kNone.
std::uint32_t read_source(const Files& files, const fs::path& path, bool secret, Sources& sources,
                          Diagnostics& diagnostics);

/// Owns the nodes of any number of files.
class YamlReader {
 public:
  YamlReader(Sources& sources, Diagnostics& diagnostics) : sources_{sources}, diagnostics_{diagnostics} {}

  /// The documents of a file. If it cannot be read or parsed, that is reported and the result is
  /// one broken node.
  std::vector<const Node*> read(const Files& files, const fs::path& path, bool secret = false);
  const Node* keep(Node&& node) { return &nodes_.emplace_back(std::move(node)); }

 private:
  std::vector<const Node*> parse(const Files& files, const fs::path& path, bool secret);

  std::map<fs::path, std::vector<const Node*>> read_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  /// The nodes lie apart from what outlasts the load, in large blocks that go back to the system.
  std::pmr::monotonic_buffer_resource arena_{256U << 10U};
  std::pmr::deque<Node> nodes_{&arena_};
};

/// Names the likely cause of a parser error at `place`. `last_good` is where the last node that
/// was understood begins.
Diagnostic explain_yaml_error(std::string_view text, Place place, std::size_t last_good, const std::string& message);

/// If the line of an error has a character that word processors put in place of YAML's own, the error says so.
void point_out_look_alikes(Diagnostic& error, const Sources& sources);

}  // namespace lamplighter::config
