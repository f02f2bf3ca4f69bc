#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/footprint.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/houses.hpp"

namespace lamplighter::config {
namespace {

std::string replaced(std::string text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size())) {
    text.replace(at, old.size(), replacement);
  }
  return text;
}

std::string as_utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto put = [&](char32_t unit) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  };
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = expr::next_character(text, at);
    if (character > 0xFFFF) put(0xD800 + ((character - 0x10000) >> 10U));
    put(character > 0xFFFF ? 0xDC00 + (character & 0x3FFU) : character);
  }
  return bytes;
}

/// The values after a start, or the errors.
std::string outcome_of(const Loaded& loaded) {
  if (!loaded.house) return loaded.report;
  engine::Engine engine{loaded.house, {}};
  engine.start({test::kEvening, 0});
  return test::values_of(engine);
}

std::string outcome_of(const std::string& text) { return outcome_of(test::load_files({{"house.yaml", text}})); }

TEST_CASE("a file loads the same however it was saved") {
  const std::string clean =
      "switches:\n  küche: {initial: on}\nvariables:\n  gruß: {}\nrules:\n  grüßen:\n    when: küche\n"
      "    then:\n      - script: |\n          gruß = \"a\n          💡\"\n";
  const std::string expected = R"({"küche":true,"gruß":"a\n💡"})";
  const std::string crlf = replaced(clean, "\n", "\r\n");
  for (const std::string& saved :
       {clean, "\uFEFF" + clean, crlf, replaced(clean, "\n", "\r"), as_utf16("\uFEFF" + crlf, false),
        as_utf16("\uFEFF" + clean, true), as_utf16(clean, false), "%YAML 1.2\n---\n" + clean + "...\n",
        replaced(clean, "rules:", "---\n---\nrules:"), "groups:\nkeep: {}\npacks: ~\nhome:\n" + clean,
        clean.substr(0, clean.size() - 1), replaced(clean, "when: küche", "when: ku\u0308che"),
        replaced(clean, "  küche", "  ku\u0308che"), replaced(clean, "when: ", "when:\t")}) {
    CHECK(outcome_of(saved) == expected);
  }
}

TEST_CASE("the place decides the type") {
  CHECK(
      outcome_of(R"(
switches:
  mode: {kind: select, options: [off, no, 22:30, 1.0, true], initial: 1.0}
  code: {kind: text, initial: 007}
  lamp: {initial: yes}
variables:
  any: {initial: [off, no, 22:30, 010, 1e3, true, ~, "5", 1_000]}
  text: {type: text, initial: 1.50}
  number: {type: number, initial: "12"}
)") ==
      R"({"code":"007","lamp":true,"mode":"1.0","any":["off","no","22:30","010",1000,true,null,"5","1_000"],"number":12,"text":"1.50"})");
}

TEST_CASE("anchors and merge keys apply, and a key of its own wins") {
  CHECK(outcome_of(R"(
x-level: &level {kind: number, max: 9, initial: 3}
x-other: &other {initial: 4, min: 1}
switches:
  a: *level
  b: {<<: *level, initial: 5}
  c: {<<: [*other, *level]}
)") == R"({"a":3,"b":5,"c":4})");
}

TEST_CASE("a folder is merged, without its scenarios, secrets, packs and hidden files") {
  LoadOptions options = test::load_options();
  options.environment = [](const std::string& name) {
    return name == "LEVEL" ? std::optional<std::string>{"7"} : std::nullopt;
  };
  CHECK(outcome_of(test::load_files({{"a.yaml", "variables: {a: {initial: !secret word}}"},
                                     {"deep/er/B.YML", "variables: {b: {type: number, initial: !env LEVEL}}"},
                                     {"packs.yaml", "packs: {one: {use: ./mine, with: {n: 1}}, two: ./mine}"},
                                     {"mine/pack.yaml", "parameters: {n: {type: integer, default: 2}}"},
                                     {"mine/more.yaml", "variables: {v: {expr: n * 10}}"},
                                     {"secrets.yaml", "word: 0123"},
                                     {"a.test.yaml", "scenarios: []"},
                                     {"._a.yaml", "\x05\x16"},
                                     {".git/x.yaml", "?"},
                                     {"a.yaml~", "?"}},
                                    options)) == R"({"a":"0123","b":7,"one.v":10,"two.v":20})");
}

TEST_CASE("an error shows its place, its line, a caret and a suggestion") {
  CHECK(outcome_of("switches: {motion: {}}\nrules:\n  hall:\n    when: \"'é' != '' and moton\"\n") ==
        "house/house.yaml:4:26: error: unknown name \"moton\"\n"
        "    4 |     when: \"'é' != '' and moton\"\n"
        "      |                          ^\n"
        "      = did you mean \"motion\"?\n");
}

TEST_CASE("hostile files are refused at a stated limit") {
  std::string bomb = "x-0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int level = 1; level < 20; ++level)
    bomb += fmt::format("x-{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  CHECK_CONTAINS(outcome_of(bomb), "aliases expand to more than 1,000,000 values");
  CHECK_CONTAINS(outcome_of("x-a: &a [*a]"), "this alias is inside its own anchor");
  CHECK(outcome_of("x-a: " + std::string(99, '[') + std::string(99, ']')) == "{}");
  CHECK_CONTAINS(outcome_of("x-a: " + std::string(100, '[') + std::string(100, ']')), "nested more than 100 deep");
  CHECK_CONTAINS(outcome_of(","), "not valid YAML");
  CHECK_CONTAINS(outcome_of("description: caf\xE9"), "house.yaml:1:17: error: this is not UTF-8");
}

/// The `# expect LINE:COLUMN TEXT` lines of a file, as the starts of errors and what they must hold.
void add_expectations(const fs::path& file, std::vector<std::pair<std::string, std::string>>& expected) {
  std::istringstream lines{decode_text(test::read_file(file))};
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("# expect ")) continue;
    const std::size_t space = line.find(' ', 9);
    expected.emplace_back(fmt::format("{}:{}: error: ", file.string(), line.substr(9, space - 9)),
                          line.substr(space + 1));
  }
}

TEST_CASE("each faulty house gives just the errors that its comments expect") {
  std::size_t houses = 0;
  for (const fs::directory_entry& house : fs::directory_iterator{test::source_path("tests/config/faults")}) {
    std::vector<std::pair<std::string, std::string>> expected;
    if (house.is_directory()) {
      for (const fs::directory_entry& file : fs::recursive_directory_iterator{house}) {
        if (file.is_regular_file()) add_expectations(file, expected);
      }
    } else {
      add_expectations(house, expected);
    }
    const Loaded loaded = load_house(house, test::load_options());
    INFO(house.path() << '\n' << loaded.report);
    CHECK(loaded.errors == expected.size());
    for (const auto& [start, part] : expected) {
      bool found = false;
      for (std::size_t at = loaded.report.find(start); at != std::string::npos;
           at = loaded.report.find(start, at + 1)) {
        const std::string error = loaded.report.substr(at, loaded.report.find("\n/", at) - at);
        // The quoted line must not stand in for the message.
        const std::size_t hint = std::min(error.find("\n      = "), error.size());
        found |= (error.substr(0, error.find('\n')) + error.substr(hint)).find(part) != std::string::npos;
      }
      INFO("expected " << start << part);
      CHECK(found);
    }
    ++houses;
  }
  CHECK(houses >= 20);
}

TEST_CASE("a chain of functions that is longer than the stack is deep loads, and its start knows what its end does") {
  constexpr int kLength = 30'000;
  std::string text = "variables: {list: {initial: []}}\nfunctions:\n  f0: {expr: 'push(list, 1)'}\n";
  for (int at = 1; at < kLength; ++at) text += fmt::format("  f{}: {{expr: f{}()}}\n", at, at - 1);
  const auto house =
      test::house_from(text + fmt::format("rules: {{go: {{on: start, then: [script: f{}()]}}}}", kLength - 1));
  CHECK(house->programs.back().needs_working_copies);
  CHECK(footprint_of_rule(*house, 0).writes.contains({Thing::Kind::variable, 0}));
}

}  // namespace
}  // namespace lamplighter::config
