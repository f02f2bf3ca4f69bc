#include "store/save_request.hpp"

#include <fmt/core.h>

#include <random>
#include <thread>

#include "store/store.hpp"

namespace lamplighter::store {

bool ask_server_to_save(const std::filesystem::path& folder) {
  using namespace std::chrono_literals;
  if (!is_being_written(folder)) return true;
  const std::filesystem::path request = folder / fmt::format("{}{}", kSaveRequestPrefix, std::random_device{}());
  if (!create_private(request)) return false;
  std::error_code ignored;
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (exists(request, ignored) && is_being_written(folder) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(5ms);
  return !remove(request, ignored) || !is_being_written(folder);
}

}  // namespace lamplighter::store
