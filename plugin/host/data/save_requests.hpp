#pragma once

#include <filesystem>
#include <functional>

#include "host/system/system.hpp"

namespace lamplighter::host {

/// Answers the requests that store/save_request.hpp describes.
class SaveRequests {
 public:
  /// `save_all` calls back once all is on the disk, and not if that fails.
  using SaveAll = std::function<void(std::function<void()> done)>;

  SaveRequests(net::Loop& loop, std::filesystem::path folder, SaveAll save_all);

  /// After each commit, since the folder may have been made only then.
  void listen();

 private:
  void answer(const std::filesystem::path& name);

  std::filesystem::path folder_;
  SaveAll save_all_;
  Inotify inotify_;
  bool is_listening_ = false;
};

}  // namespace lamplighter::host
