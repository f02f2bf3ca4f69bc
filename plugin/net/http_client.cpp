#include "net/http_client.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "net/http_reader.hpp"

namespace lamplighter::net {
namespace {

using State = HttpReader::State;

void check_header(const std::string& name, const std::string& value) {
  const auto is_token = [](char byte) {
    return expr::digit_value(byte) < 36 || std::string_view{"!#$%&'*+-.^_`|~"}.find(byte) != std::string_view::npos;
  };
  if (name.empty() || !std::ranges::all_of(name, is_token))
    throw std::runtime_error{expr::in_quotes(name) + " cannot name a header"};
  if (value.find_first_of(std::string_view{"\r\n\0", 3}) != std::string::npos)
    throw std::runtime_error{"the header " + name + " has a line break in it"};
}

std::string serialise(const HttpRequest& request, const Url& url) {
  Pairs headers{{"host", url.authority}, {"user-agent", "Lamplighter"}};
  if (!url.user.empty())
    headers.emplace_back("authorization", "Basic " + expr::base64_encode(url.user + ':' + url.password));
  std::string text = fmt::format("{} {} HTTP/1.1\r\nConnection: close\r\n", request.method, url.target);
  for (const auto& [name, value] : request.headers) {
    check_header(name, value);
    const std::string lower = expr::to_lower(name);
    std::erase_if(headers, [&](const auto& usual) { return usual.first == lower; });
    if (lower != "content-length" && lower != "transfer-encoding" && lower != "connection")
      text += fmt::format("{}: {}\r\n", name, value);
  }
  for (auto& [name, value] : headers) {
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    text += fmt::format("{}: {}\r\n", name, value);
  }
  if (!request.body.empty() || request.method.starts_with('P'))
    text += fmt::format("Content-Length: {}\r\n", request.body.size());
  return text + "\r\n" + request.body;
}

}  // namespace

class Fetch::Inside : public std::enable_shared_from_this<Inside> {
 public:
  Inside(Loop& loop, FetchOptions options, OnDone done)
      : timer_{loop}, options_{std::move(options)}, done_{std::move(done)} {}

  void begin(Loop& loop, const HttpRequest& request) {
    try {
      const Url url = parse_url(request.target);
      if (url.scheme != "http" && url.scheme != "https")
        throw std::runtime_error{"the address must start with http:// or https://"};
      kind_ = request.method == "HEAD" ? HttpReader::Kind::response_without_body : HttpReader::Kind::response;
      stream_ = connect(loop, url.endpoint, options_.trust,
                        [self = shared_from_this(), text = serialise(request, url)](const std::string& error) {
                          if (!error.empty()) return self->finish(error);
                          // A server may answer, and close, before it has read everything; the answer is what counts.
                          self->stream_->write(text, [self](const std::string& /*error*/) {});
                          self->read();
                        });
      timer_.start(options_.timeout,
                   [this] { finish("no reply within " + expr::format_duration(options_.timeout.count())); });
    } catch (const std::runtime_error& error) {
      timer_.start({}, [this, why = std::string{error.what()}] { finish(why); });
    }
  }

  void abandon() {
    done_ = nullptr;
    timer_.cancel();
    if (stream_) stream_->close();
  }

 private:
  void read() {
    stream_->read([self = shared_from_this()](std::string_view data, const std::string& error) {
      if (!self->done_) return;
      if (!error.empty()) return self->finish("the connection failed: " + error);
      self->buffer_ += data;
      self->parse(data.empty());
    });
  }

  void parse(bool ended) {
    if (!reader_) reader_ = std::make_unique<HttpReader>(kind_, options_.largest_reply);
    const State state = ended ? reader_->finish() : reader_->read(buffer_);
    if (state == State::done && reader_->status() / 100 == 1) {
      reader_.reset();
      parse(false);
    } else if (state == State::done) {
      finish({});
    } else if (state == State::malformed) {
      finish(ended ? "the server closed the connection before its reply was whole" : "the reply is not HTTP");
    } else if (state == State::head_too_large || state == State::body_too_large) {
      finish(fmt::format("the reply is larger than {} KiB",
                         (state == State::head_too_large ? HttpReader::kLargestHead : options_.largest_reply) >> 10U));
    } else {
      read();
    }
  }

  void finish(const std::string& error) {
    const std::shared_ptr<Inside> self = shared_from_this();
    const OnDone done = std::move(done_);
    abandon();
    if (!done) return;
    HttpResponse response{.status = 0};
    if (error.empty())
      response = {reader_->status(), std::move(reader_->message().headers), std::move(reader_->message().body)};
    done(std::move(response), error);
  }

  Timer timer_;
  FetchOptions options_;
  OnDone done_;
  HttpReader::Kind kind_ = HttpReader::Kind::response;
  std::shared_ptr<Stream> stream_;
  std::unique_ptr<HttpReader> reader_;
  std::string buffer_;
};

Fetch::Fetch(Loop& loop, const HttpRequest& request, const FetchOptions& options, OnDone done)
    : inside_{std::make_shared<Inside>(loop, options, std::move(done))} {
  inside_->begin(loop, request);
}

Fetch::~Fetch() { inside_->abandon(); }

}  // namespace lamplighter::net
