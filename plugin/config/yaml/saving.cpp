#include "config/yaml/saving.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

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

}  // namespace lamplighter::config
