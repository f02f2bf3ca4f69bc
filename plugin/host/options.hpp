#pragma once

#include <filesystem>

#include "adapters/adapter.hpp"

namespace lamplighter::host {

struct Options {
  std::filesystem::path house;
  std::filesystem::path data;
  /// An IP address.
  std::string address = "127.0.0.1";
  /// 0 takes a free one.
  std::uint16_t port = 8111;
  /// Its `adapters` are filled in from the list below.
  config::LoadOptions load;
  std::vector<adapters::AdapterType> adapters = adapters::shipped_adapters();
  /// The folder of the dashboard's bundled pages.
  std::filesystem::path pages;
  /// For the editor: see DraftChecker. Without it, drafts cannot be checked.
  std::vector<std::string> examiner;
  /// For the editor's completion.
  std::function<std::string()> schema;
  /// PEM files, which are read again at each reload. With a certificate the server speaks TLS.
  std::string tls_certificate;
  /// By default the key is in the certificate's file.
  std::string tls_key;
  /// See api::Site.
  std::vector<config::Address> trusted_proxies;
  /// Keeps a copy of the house's files in the data folder, and starts from that if they do not load.
  bool keeps_last_good = false;
  /// The address of Home Assistant's WebSocket, if the trusted proxy is its ingress, and an administrator's token.
  std::string ingress_users_url;
  std::string ingress_users_token;
};

}  // namespace lamplighter::host
