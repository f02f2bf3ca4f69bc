#include "config/yaml/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

constexpr std::uint32_t kDeepest = 100;
constexpr std::size_t kMostAliased = 1'000'000;
constexpr std::size_t kMostDocuments = 1'000;

/// Ends the reading of a file.
struct Unreadable {
  Diagnostic why;
};

bool is_closed(std::string_view rest, char quote) {
  for (std::size_t at = 0; at < rest.size(); ++at) {
    if ((quote == '"' && rest[at] == '\\') || (quote == '\'' && rest.substr(at).starts_with("''"))) {
      ++at;
    } else if (rest[at] == quote) {
      return true;
    }
  }
  return false;
}

class Builder : public YAML::EventHandler {
 public:
  Builder(YamlReader& owner, const Sources& sources, std::uint32_t file, Diagnostics& diagnostics)
      : owner_{owner}, sources_{sources}, file_{file}, text_{sources.file(file).text}, diagnostics_{diagnostics} {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // A stray comma makes the parser give empty documents for ever.
    if (mark.pos == last_document_) throw YAML::ParserException{mark, "unexpected text"};
    if (documents.size() == kMostDocuments) throw Unreadable{{place(mark), "a file holds at most 1,000 documents"}};
    last_document_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node{.place = place(mark)};
    const std::string_view rest = text_.substr(node.place.offset);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n,]}"));
    if (word == "~" || word == "null" || word == "Null" || word == "NULL") {
      node.text = word;
      node.content.place = node.place;
    } else if (!open_.empty() && open_.back().key != nullptr) {
      node.place = open_.back().key->place;  // The mark of an empty value is on the next token.
    }
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Unreadable{{place(mark), "this alias is inside its own anchor"}};
    aliased_ += found->second->weight + (found->second->text.size() / 64);
    if (aliased_ > kMostAliased) throw Unreadable{{place(mark), "aliases expand to more than 1,000,000 values"}};
    attach(found->second);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node{.kind = Node::Kind::scalar, .plain = tag != "!", .place = place(mark), .text = value};
    last_good = node.place.offset;
    const bool bare_tag = locate_content(node);
    if (tag == "!secret" || tag == "!env") {
      node.tag = tag == "!env" ? Node::Tag::env : Node::Tag::secret;
    } else if (tag == "tag:yaml.org,2002:str") {
      node.plain = false;
    } else if (bare_tag || !is_harmless(tag)) {
      reject_tag(node, tag);
    }
    if (node.plain &&
        ((value.starts_with("“") && value.ends_with("”")) || (value.starts_with("‘") && value.ends_with("’"))))
      diagnostics_.warning(node.place, "these curly quotes are part of the text",
                           "YAML's quotes are the straight ones");
    if (expr::find_invalid_utf8(node.text) != npos) node.text = repair_escapes(node.text);
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    settle_keys(open_.back().node);
    close();
  }

  [[nodiscard]] Place place(const YAML::Mark& mark) const {
    return {file_, static_cast<std::uint32_t>(std::min(static_cast<std::size_t>(std::max(mark.pos, 0)), text_.size()))};
  }

  /// Where to start looking for the cause of an error: at the last scalar, or the bracket around it.
  [[nodiscard]] std::size_t resume_point() const {
    const auto flow = std::ranges::find_if(open_, [&](const Open& each) {
      const std::string_view rest = text_.substr(each.node.place.offset);
      return rest.starts_with('{') || rest.starts_with('[');
    });
    return flow == open_.end() ? last_good : flow->node.place.offset;
  }

  std::vector<const Node*> documents;
  std::size_t last_good = 0;

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor = 0;
    const Node* key = nullptr;
  };

  static bool is_harmless(const std::string& tag) {
    static constexpr std::string_view kStandard = "tag:yaml.org,2002:";
    if (!tag.starts_with(kStandard)) return tag == "?" || tag == "!";
    const std::string name = tag.substr(kStandard.size());
    return name == "int" || name == "float" || name == "bool" || name == "map" || name == "seq";
  }

  /// The parser gives `\_` and `\N` as single Latin-1 bytes.
  static std::string repair_escapes(std::string_view text) {
    std::string repaired;
    for (std::size_t at = expr::find_invalid_utf8(text); at != npos; at = expr::find_invalid_utf8(text)) {
      repaired += text.substr(0, at);
      expr::append_character(repaired, static_cast<unsigned char>(text[at]));
      text.remove_prefix(at + 1);
    }
    return repaired += text;
  }

  /// Finds where a scalar's own text starts. Returns whether a lone `!` stands before it.
  bool locate_content(Node& node) const {
    std::size_t at = node.place.offset;
    bool bare_tag = false;
    while (at < text_.size() && (text_[at] == '!' || text_[at] == '&')) {
      const std::size_t end = std::min(text_.find_first_of(" \t\n", at), text_.size());
      bare_tag |= text_.substr(at, end - at) == "!";
      at = std::min(text_.find_first_not_of(" \t\n", end), text_.size());
    }
    const char opener = at < text_.size() && !(node.plain && node.text.empty()) ? text_[at] : ' ';
    if (opener == '"' || opener == '\'') {
      node.content.quote = opener;
      if (!is_closed(text_.substr(++at), opener)) throw Unreadable{{node.place, "this quote is never closed"}};
    } else if (opener == '|' || opener == '>') {
      at = std::min(text_.find('\n', at), text_.size());
    }
    node.content.place = {file_, static_cast<std::uint32_t>(at)};
    return bare_tag;
  }

  void reject_tag(Node& node, const std::string& tag) {
    if (tag.starts_with("!include")) {
      diagnostics_.error(node.place, "there is no " + tag, "every YAML file in the house's folder is merged");
    } else {
      diagnostics_.error(
          node.place, tag == "!" ? "YAML drops a ! that starts a value" : "YAML reads a ! that starts a value as a tag",
          "write `not` instead, or put the expression in quotes; the tags are !secret and !env");
    }
    node.kind = Node::Kind::broken;
  }

  void open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    Node node{.kind = kind, .place = place(mark)};
    if (open_.size() >= kDeepest) throw Unreadable{{node.place, "YAML is nested more than 100 deep"}};
    if (!is_harmless(tag)) diagnostics_.error(node.place, "a list or map cannot have the tag " + tag);
    open_.push_back({std::move(node), anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    add(std::move(done.node), done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    const bool is_key = !open_.empty() && open_.back().node.is_map() && open_.back().key == nullptr;
    if (is_key || node.tag == Node::Tag::secret) node.text = expr::normalise_name(node.text);
    const Node* kept = owner_.keep(std::move(node));
    if (anchor != 0) anchors_[anchor] = kept;
    attach(kept);
  }

  void attach(const Node* node) {
    if (open_.empty()) {
      documents.push_back(node);
      return;
    }
    Open& parent = open_.back();
    parent.node.weight += node->weight;
    parent.node.height = std::max(parent.node.height, node->height + 1);
    if (parent.node.height > kDeepest + 1) throw Unreadable{{parent.node.place, "YAML is nested more than 100 deep"}};
    if (parent.node.is_list()) {
      parent.node.items.push_back(node);
    } else if (parent.key == nullptr) {
      parent.key = node;
    } else {
      parent.node.entries.push_back({std::exchange(parent.key, nullptr), node});
    }
  }

  /// Refuses repeated and odd keys, and applies merge keys.
  void settle_keys(Node& map) {
    std::map<std::string_view, const Node*> seen;
    std::vector<const Node*> merged;
    std::erase_if(map.entries, [&](const Node::Entry& entry) {
      const Node& key = *entry.key;
      if (key.is_map() || key.is_list() || (key.is_null() && key.text.empty())) {
        diagnostics_.error(key.place, "a key must be plain text",
                           key.is_map() ? "a substitution is written \"${{ ... }}\", in quotes" : "");
      } else if (key.plain && key.text == "<<") {
        for (const Node* other : entry.value->one_or_many()) merged.push_back(other);
      } else if (const auto [first, added] = seen.try_emplace(key.text, &key); !added) {
        diagnostics_.error(key.place, fmt::format("the key {} is given twice", expr::in_quotes(key.text)),
                           "the first is at " + sources_.cite(first->second->place));
      } else {
        return key.kind == Node::Kind::broken;
      }
      return true;
    });
    for (const Node* other : merged) {
      if (!other->is_map()) diagnostics_.error(map.place, "<< merges a map, or a list of maps");
      for (const Node::Entry& entry : other->entries) {
        if (seen.try_emplace(entry.key->text, entry.key).second) map.entries.push_back(entry);
      }
    }
  }

  YamlReader& owner_;
  const Sources& sources_;
  std::uint32_t file_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, const Node*> anchors_;
  std::size_t aliased_ = 0;
  int last_document_ = -1;
};

[[noreturn]] void refuse(std::uint32_t file, std::size_t at, const char* problem, const char* hint) {
  throw Unreadable{{{file, static_cast<std::uint32_t>(at)}, problem, hint}};
}

void check_characters(std::string_view text, std::uint32_t file) {
  if (const std::size_t at = expr::find_invalid_utf8(text); at < text.size())
    refuse(file, at, "this is not UTF-8", "save the file as UTF-8");
  const auto* control = std::ranges::find_if(
      text, [](char byte) { return static_cast<unsigned char>(byte) < ' ' && byte != '\n' && byte != '\t'; });
  if (control != text.end())
    refuse(file, static_cast<std::size_t>(control - text.begin()), "a control character is not allowed here",
           "is this a text file? save it as UTF-8");
}

/// Finds what the parser would misread without a word.
void check_spaces(std::string_view text, std::uint32_t file) {
  for (std::size_t at = text.find("\u00A0"); at != npos; at = text.find("\u00A0", at + 1)) {
    const std::size_t before = text.substr(0, at).find_last_not_of(" -");
    if (at > 0 && text[at - 1] == ':' &&
        text.substr(0, at).substr(text.rfind('\n', at) + 1).find_first_of("#\"'") == npos) {
      refuse(file, at, "a no-break space follows this colon", "use an ordinary space");
    }
    if (before == npos || text[before] == '\n') {
      refuse(file, at, "this line is indented with a no-break space",
             "use ordinary spaces; web pages often give these");
    }
  }
}

}  // namespace

const Node* Node::find(std::string_view key) const {
  const auto entry = std::ranges::find_if(entries, [&](const Entry& each) { return each.key->text == key; });
  return entry == entries.end() ? nullptr : entry->value;
}

std::vector<const Node*> Node::one_or_many() const {
  if (is_list() || is_null()) return items;
  return {this};
}

std::vector<Node::Entry> Node::sorted_entries() const {
  std::vector<Entry> sorted = entries;
  std::ranges::sort(sorted, [](const Entry& a, const Entry& b) { return a.key->text < b.key->text; });
  return sorted;
}

std::uint64_t fingerprint(const Node* node) {
  if (node == nullptr || node->is_null()) return 0;
  std::uint64_t hash = combine(static_cast<std::uint64_t>(node->kind), fingerprint(expr::trim(node->text)));
  for (const Node* item : node->items) hash = combine(hash, fingerprint(item));
  for (const auto& [key, value] : node->entries) {
    if (key->text != "description") hash += combine(fingerprint(key->text), fingerprint(value));
  }
  return hash;
}

std::vector<const Node*> YamlReader::read(const Files& files, const fs::path& path, bool secret) {
  // A pack that is used twice is read once.
  if (const auto known = read_.find(path); known != read_.end()) return known->second;
  return read_[path] = parse(files, path, secret);
}

std::uint32_t read_source(const Files& files, const fs::path& path, bool secret, Sources& sources,
                          Diagnostics& diagnostics) {
  try {
    std::string bytes = files.read(path);
    if (is_utf16(bytes) && bytes.size() % 2 == 1)
      throw std::runtime_error{"cannot read " + path.string() +
                               ": it is UTF-16, and ends in the middle of a character"};
    const std::uint32_t file = sources.add({path.string(), decode_text(std::move(bytes)), secret});
    check_characters(sources.file(file).text, file);
    return file;
  } catch (const Unreadable& unreadable) {
    diagnostics.error(unreadable.why.place, unreadable.why.problem, unreadable.why.hint);
  } catch (const std::runtime_error& error) {
    diagnostics.error({}, error.what());
  }
  return kNone;
}

std::vector<const Node*> YamlReader::parse(const Files& files, const fs::path& path, bool secret) {
  const std::uint32_t file = read_source(files, path, secret, sources_, diagnostics_);
  if (file == kNone) return {keep({.kind = Node::Kind::broken})};
  const std::string& text = sources_.file(file).text;
  Builder builder{*this, sources_, file, diagnostics_};
  Diagnostic why;
  try {
    check_spaces(text, file);
    std::istringstream stream{text};
    for (YAML::Parser parser{stream}; parser.HandleNextDocument(builder);) {
    }
    return std::move(builder.documents);
  } catch (const Unreadable& unreadable) {
    why = unreadable.why;
  } catch (const YAML::Exception& error) {
    why = explain_yaml_error(text, builder.place(error.mark), builder.resume_point(),
                             secret ? "see the line" : error.msg);
  }
  diagnostics_.error(why.place, why.problem, why.hint);
  return {keep({.kind = Node::Kind::broken})};
}

}  // namespace lamplighter::config
