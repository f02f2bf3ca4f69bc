#include "net/http_reader.hpp"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/error.hpp>
#include <boost/beast/http/status.hpp>

#include "expr/text/unicode.hpp"

namespace lamplighter::net {

namespace http = boost::beast::http;
using boost::beast::error_code;
using Text = boost::beast::string_view;

class HttpReader::Parser {
 public:
  Parser() = default;
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  virtual ~Parser() = default;

  virtual State read(std::string& buffer) = 0;
  virtual State finish() = 0;

  HttpRequest message;
  int status = 0;
  bool keeps_alive = false;
};

template <bool IsRequest>
class HttpReader::ParserFor final : public Parser, http::basic_parser<IsRequest> {
 public:
  ParserFor(std::size_t largest_body, bool skip_body) {
    this->header_limit(kLargestHead);
    this->body_limit(largest_body);
    this->skip(skip_body);
  }

  State read(std::string& buffer) override {
    error_code error;
    std::size_t used = 0;
    while (!error && !this->is_done() && used < buffer.size()) {
      const bool is_head = !this->is_header_done();
      const std::size_t taken = this->put(boost::asio::buffer(buffer.data() + used, buffer.size() - used), error);
      used += taken;
      // Beast applies the limit to the first line and to the fields apart.
      if (is_head) head_bytes_ += taken;
      if (head_bytes_ > kLargestHead) return State::head_too_large;
    }
    buffer.erase(0, used);
    if (error == http::error::header_limit) return State::head_too_large;
    if (error == http::error::body_limit) return State::body_too_large;
    if (error && error != http::error::need_more) return State::malformed;
    if (this->is_done()) return State::done;
    // What the parser could not use yet is a head or a chunk's line, and both are short.
    if (buffer.size() > kLargestHead) return State::head_too_large;
    return this->is_header_done() ? State::in_body : State::in_head;
  }

  State finish() override {
    error_code error;
    if (this->is_header_done()) this->put_eof(error);
    return this->is_done() && !error ? State::done : State::malformed;
  }

 private:
  void on_request_impl(http::verb /*verb*/, Text method, Text target, int /*version*/, error_code& /*error*/) override {
    message.method = method;
    message.target = target;
  }
  void on_response_impl(int code, Text /*reason*/, int /*version*/, error_code& /*error*/) override { status = code; }
  void on_field_impl(http::field /*field*/, Text name, Text value, error_code& /*error*/) override {
    message.headers.emplace_back(expr::to_lower(name), expr::repair_utf8(value));
  }
  void on_header_impl(error_code& error) override {
    // Such a body has no known end, and would be taken for the next request.
    if (IsRequest && find_value(message.headers, "transfer-encoding") != nullptr && !this->chunked())
      error = http::error::bad_transfer_encoding;
  }
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, error_code& /*error*/) override {}
  std::size_t on_body_impl(Text body, error_code& /*error*/) override {
    message.body.append(body.data(), body.size());
    return body.size();
  }
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, error_code& /*error*/) override {}
  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text body, error_code& error) override {
    return on_body_impl(body, error);
  }
  void on_finish_impl(error_code& /*error*/) override { keeps_alive = this->keep_alive(); }

  std::size_t head_bytes_ = 0;
};

HttpReader::HttpReader(Kind kind, std::size_t largest_body) {
  if (kind == Kind::request) {
    parser_ = std::make_unique<ParserFor<true>>(largest_body, false);
  } else {
    parser_ = std::make_unique<ParserFor<false>>(largest_body, kind == Kind::response_without_body);
  }
}

HttpReader::~HttpReader() = default;
HttpReader::State HttpReader::read(std::string& buffer) { return parser_->read(buffer); }
HttpReader::State HttpReader::finish() { return parser_->finish(); }
HttpRequest& HttpReader::message() { return parser_->message; }
int HttpReader::status() const { return parser_->status; }
bool HttpReader::keeps_alive() const { return parser_->keeps_alive; }

std::string_view reason_phrase(int status) {
  return http::obsolete_reason(http::int_to_status(static_cast<unsigned>(status)));
}

}  // namespace lamplighter::net
