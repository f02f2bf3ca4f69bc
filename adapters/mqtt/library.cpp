#include "adapters/mqtt/library.hpp"

#include <mqtt_protocol.h>
#include <openssl/ssl.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace lamplighter::adapters::mqtt {
namespace {

using EventKind = Handle::Event::Kind;

void listen(mosquitto* client) {
  mosquitto_connect_callback_set(client, [](mosquitto*, void* data, int code) {
    Handle::of(data).events.push_back({EventKind::connected, code});
  });
  mosquitto_disconnect_callback_set(client, [](mosquitto*, void* data, int code) {
    if (code >= MQTT_RC_UNSPECIFIED) Handle::of(data).parting_reason = code;
  });
  mosquitto_message_callback_set(client, [](mosquitto*, void* data, const mosquitto_message* message) {
    Handle::Event event{.message = {message->topic, {}, message->retain}};
    // One byte too many is enough for the session to refuse it.
    if (message->payloadlen > 0) {
      event.message.payload.assign(static_cast<const char*>(message->payload),
                                   std::min(static_cast<std::size_t>(message->payloadlen), kLargestPayload + 1));
    }
    Handle::of(data).events.push_back(std::move(event));
  });
  mosquitto_subscribe_callback_set(client, [](mosquitto*, void* data, int, int count, const int* granted) {
    Handle::Event event{EventKind::subscribed};
    for (int at = 0; at < count; ++at) {
      if (granted[at] >= MQTT_RC_UNSPECIFIED) event.refused.push_back(static_cast<std::size_t>(at));
    }
    Handle::of(data).events.push_back(std::move(event));
  });
  mosquitto_unsubscribe_callback_set(
      client, [](mosquitto*, void* data, int) { Handle::of(data).events.push_back({EventKind::unsubscribed}); });
}

/// In TLS 1.3, a client's handshake ends with that, and the broker looks at its certificate only afterwards.
bool has_sent_finished(const SSL* session) {
  char unused = 0;
  return SSL_get_finished(session, &unused, 0) > 0;
}

/// The library forgets its TLS session as it fails, so this is the moment to ask that how it went.
void note_errors(mosquitto* client, void* data, int level, const char* text) {
  if (level != MOSQ_LOG_ERR) return;
  Handle::TlsFailure& failure = Handle::of(data).tls_failure;
  const auto* session = static_cast<const SSL*>(mosquitto_ssl_get(client));
  if (failure.text.empty()) failure.text = text;
  // With no session yet, our own files could not be used. Or else the broker has sent an alert.
  failure.is_refusal = session == nullptr || (SSL_get_shutdown(session) & SSL_RECEIVED_SHUTDOWN) != 0;
  failure.is_after_handshake = !failure.is_refusal && has_sent_finished(session);
  if (session != nullptr && SSL_get_verify_mode(session) != SSL_VERIFY_NONE)
    failure.verdict = SSL_get_verify_result(session);
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

std::string configure(mosquitto* client, const Login& login) {
  if (client == nullptr) return "the client_id is not valid";
  listen(client);
  mosquitto_log_callback_set(client, note_errors);
  mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
  mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, login.version_5 ? MQTT_PROTOCOL_V5 : MQTT_PROTOCOL_V311);
  if (!login.user.empty() && mosquitto_username_pw_set(client, login.user.c_str(), or_null(login.password)) != 0)
    return "the user name is not valid";
  if (const std::optional<Message>& will = login.will)
    mosquitto_will_set(client, will->topic.c_str(), static_cast<int>(will->payload.size()), will->payload.data(), 1,
                       true);
  if (!login.endpoint.secure) return {};
  for (const std::string* file : {&login.trust.ca_file, &login.cert_file, &login.key_file}) {
    if (!file->empty() && !std::ifstream{*file}) return "cannot read the certificate or key " + *file;
  }
  if (login.trust.ca_file.empty()) mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1);
  mosquitto_tls_set(client, or_null(login.trust.ca_file), login.trust.ca_file.empty() ? "/etc/ssl/certs" : nullptr,
                    or_null(login.cert_file), or_null(login.key_file), [](char*, int, int, void*) { return 0; });
  if (!login.trust.verify) {
    mosquitto_tls_opts_set(client, 0, nullptr, nullptr);
    mosquitto_tls_insecure_set(client, true);
  }
  return {};
}

std::pair<std::string, Cure> explain_refusal(int code, bool version_5) {
  const bool is_login = version_5
                            ? code == MQTT_RC_BAD_USERNAME_OR_PASSWORD || code == MQTT_RC_NOT_AUTHORIZED
                            : code == CONNACK_REFUSED_BAD_USERNAME_PASSWORD || code == CONNACK_REFUSED_NOT_AUTHORIZED;
  if (is_login) return {"it refused the user name and password", Cure::settings};
  if (code == CONNACK_REFUSED_PROTOCOL_VERSION || code == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION)
    return {"it does not speak this version of MQTT; see the key `protocol`", Cure::settings};
  return {std::string{"it refused the connection: "} +
              (version_5 ? mosquitto_reason_string(code) : mosquitto_connack_string(code)),
          Cure::time};
}

std::pair<std::string, Cure> explain(int code, int system_error, const Handle& handle) {
  const Handle::TlsFailure& tls = handle.tls_failure;
  // OpenSSL has no word for the one check that the library makes itself.
  if (tls.verdict == X509_V_ERR_UNSPECIFIED)
    return {"the certificate is not trusted: it is for another name", Cure::settings};
  if (tls.verdict != X509_V_OK)
    return {"the certificate is not trusted; name the one that signed it as ca_file", Cure::settings};
  if (handle.parting_reason != 0)
    return {std::string{"it closed the connection: "} + mosquitto_reason_string(handle.parting_reason), Cure::time};
  // The library has only this number for an alert from TLS.
  if (tls.is_after_handshake || (tls.text.empty() && code == MOSQ_ERR_ERRNO && system_error == EPROTO))
    return {"it ended the TLS session; it may want a client certificate (cert_file and key_file)", Cure::settings};
  if (!tls.text.empty()) return {"TLS failed: " + tls.text, tls.is_refusal ? Cure::settings : Cure::time};
  switch (code) {
    case MOSQ_ERR_ERRNO: return {std::generic_category().message(system_error), Cure::time};
    case MOSQ_ERR_EAI: return {"cannot find the host", Cure::time};
    case MOSQ_ERR_CONN_LOST:
    case MOSQ_ERR_NO_CONN: return {"it closed the connection", Cure::time};
    case MOSQ_ERR_SUCCESS:
    case MOSQ_ERR_KEEPALIVE: return {"it stopped answering", Cure::time};
    case MOSQ_ERR_PROTOCOL:
    case MOSQ_ERR_MALFORMED_PACKET: return {"what it sent is not MQTT", Cure::time};
    default: return {mosquitto_strerror(code), Cure::time};
  }
}

}  // namespace lamplighter::adapters::mqtt
