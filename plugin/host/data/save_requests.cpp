#include "host/data/save_requests.hpp"

#include <sys/inotify.h>

#include "store/save_request.hpp"

namespace lamplighter::host {

SaveRequests::SaveRequests(net::Loop& loop, std::filesystem::path folder, SaveAll save_all)
    : folder_{std::move(folder)},
      save_all_{std::move(save_all)},
      inotify_{loop, [this](int /*watch*/, std::uint32_t events, const std::filesystem::path& name) {
                 if ((events & IN_IGNORED) != 0) is_listening_ = false;
                 answer(name);
               }} {}

void SaveRequests::listen() {
  if (is_listening_) return;
  is_listening_ = inotify_.add(folder_, IN_CREATE) >= 0;
  std::error_code problem;
  for (std::filesystem::directory_iterator entry{folder_, problem};
       is_listening_ && !problem && entry != std::filesystem::directory_iterator{}; entry.increment(problem))
    answer(entry->path().filename());
}

void SaveRequests::answer(const std::filesystem::path& name) {
  if (!name.string().starts_with(store::kSaveRequestPrefix)) return;
  save_all_([request = folder_ / name] {
    std::error_code ignored;
    remove(request, ignored);
  });
}

}  // namespace lamplighter::host
