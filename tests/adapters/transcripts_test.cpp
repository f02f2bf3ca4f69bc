// Plays every file in transcripts/.

#include <fmt/core.h>

#include <map>
#include <sstream>

#include "adapters/transcript_player.hpp"
#include "expr/text/unicode.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace lamplighter::test {
namespace {

namespace fs = std::filesystem;

struct Line {
  int number = 0;
  std::string text;
};
/// By heading, with its `===` or `---`.
using Sections = std::map<std::string, std::vector<Line>>;

Sections sections_of(const fs::path& file) {
  Sections sections;
  std::vector<Line>* lines = &sections["--- before the first heading"];
  std::istringstream text{read_file(file)};
  int number = 0;
  for (std::string line; std::getline(text, line);) {
    ++number;
    if (line.starts_with("=== ") || line.starts_with("--- ")) {
      if (sections.contains(line)) FAIL(file.string() << " has this twice: " << line);
      lines = &sections[line];
    } else if (line.starts_with(' ') && !lines->empty()) {
      lines->back().text += expr::trim_start(line);
    } else if (!line.empty() && !line.starts_with('#')) {
      lines->push_back({number, line});
    }
  }
  return sections;
}

/// Returns what went wrong, or nothing.
std::string play(TranscriptPlayer& player, const Sections& sections, const std::vector<Line>& lines) {
  for (const auto& [number, text] : lines) {
    std::string failure;
    try {
      if (text.starts_with("use ")) {
        failure = play(player, sections, sections.at("--- " + text.substr(4)));
      } else {
        player.play(text);
      }
    } catch (const std::exception& error) {
      failure = error.what();
    }
    if (!failure.empty()) return fmt::format("line {}: {}\n{}", number, text, failure);
  }
  return {};
}

TEST_CASE("the adapters' sessions follow their transcripts", "[files]") {
  const fs::path folder = source_path("tests/adapters/transcripts");
  std::size_t played = 0;
  for (const fs::path& file : fs::recursive_directory_iterator{folder}) {
    if (file.extension() != ".txt") continue;
    const Sections sections = sections_of(file);
    for (const auto& [heading, lines] : sections) {
      if (!heading.starts_with("=== ") ||
          (file.lexically_relative(folder).string() + ' ' + heading).find(only_named()) == std::string::npos)
        continue;
      TranscriptPlayer player;
      const std::string failure = play(player, sections, lines);
      INFO(file.string() << '\n' << heading << '\n' << failure);
      CHECK(failure.empty());
      ++played;
    }
  }
  if (only_named().empty()) CHECK(played > 0);
}

}  // namespace

}  // namespace lamplighter::test
