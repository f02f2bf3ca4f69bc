#include "config/yaml/saving.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <sstream>

#include "config/yaml/files.hpp"

namespace lamplighter::config {

namespace fs = std::filesystem;

void sync_folder_of(const fs::path& file) {
  const int folder = open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  fsync(folder);
  close(folder);
}

int replace_file(const fs::path& file, const std::string& bytes, unsigned mode) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  const fs::path draft = file.parent_path() / fmt::format(".draft-{:x}", std::random_device{}());
  const int descriptor = open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor < 0) return errno;
  if (struct stat old{}; stat(file.c_str(), &old) == 0) {
    std::ignore = fchown(descriptor, old.st_uid, old.st_gid);
    fchmod(descriptor, old.st_mode);
  }
  errno = ENOSPC;
  const bool is_written = write(descriptor, bytes.data(), bytes.size()) == std::ssize(bytes) && fsync(descriptor) == 0;
  const int problem = is_written && rename(draft.c_str(), file.c_str()) == 0 ? 0 : errno;
  close(descriptor);
  if (problem != 0) fs::remove(draft, ignored);
  sync_folder_of(file);
  return problem;
}

std::filesystem::path secrets_file_in(const std::filesystem::path& folder) {
  const std::vector<fs::path> found = Files{}.is_folder(folder) ? Files{}.secrets_in(folder) : std::vector<fs::path>{};
  return found.empty() ? folder / "secrets.yaml" : found.front();
}

std::string secrets_with(const std::filesystem::path& folder, const std::string& lines) {
  const fs::path file = secrets_file_in(folder);
  const std::string bytes = Files{}.is_file(file) ? Files{}.read(file) : "";
  const std::string old = decode_text(bytes);
  std::istringstream text{old};
  bool is_plain = true;
  for (std::string line; std::getline(text, line);) {
    const std::size_t start = line.find_first_not_of(' ');
    if (start != std::string::npos && line[start] != '#') is_plain &= start == 0 && line[0] != '{' && line[0] != '.';
  }
  // A document of its own fits after any way of writing the old ones.
  return (is_utf16(bytes) ? old : bytes) + (old.empty() || old.ends_with('\n') ? "" : "\n") +
         (is_plain ? "" : "---\n") + lines;
}

int keep_out_of_git(const std::filesystem::path& folder) {
  if (Files{}.is_file(folder / ".gitignore")) return 0;
  return replace_file(folder / ".gitignore",
                      "# Saved state and secrets stay out of version control.\n.lamplighter/\nsecrets.yaml\n");
}

}  // namespace lamplighter::config
