#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::test {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path{LAMPLIGHTER_SOURCE_DIR} / relative;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file{path, std::ios::binary};
  if (!file) throw std::runtime_error{"cannot read " + path.string()};
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<expr::Value> read_cases(std::string_view name) {
  std::vector<expr::Value> cases;
  std::istringstream lines{read_file(source_path("tests/cases") / name)};
  for (std::string line; std::getline(lines, line);) cases.push_back(expr::freeze(expr::parse_json(line)));
  return cases;
}

std::string only_named() {
  const char* text = std::getenv("LAMPLIGHTER_ONLY");
  return text == nullptr ? "" : text;
}

Folder::Folder() {
  std::string name = (std::filesystem::temp_directory_path() / "lamplighter-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot make " + name};
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Folder::write(std::string_view name, std::string_view text) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream{path_ / name, std::ios::binary} << text;
}

}  // namespace lamplighter::test
