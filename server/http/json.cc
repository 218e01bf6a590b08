#include "server/http/json.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "boost/json/parser.hpp"
#include "boost/json/serialize.hpp"

namespace assay {
namespace {

// Two bytes of text can make a value of 24, so the size of a body alone is too loose a bound.
class BoundedMemory final : public boost::container::pmr::memory_resource {
 public:
  explicit BoundedMemory(size_t bytes) : left_(bytes) {}

 private:
  void* do_allocate(size_t bytes, size_t /*alignment*/) override {
    if (bytes > left_) throw std::bad_alloc();
    left_ -= bytes;
    return ::operator new(bytes);
  }
  void do_deallocate(void* memory, size_t bytes, size_t /*alignment*/) override {
    left_ += bytes;
    ::operator delete(memory);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  size_t left_;
};

}  // namespace

absl::StatusOr<json::object> ParseJsonObject(std::string_view text) {
  text = absl::StripPrefix(text, "\xEF\xBB\xBF");  // Editors on Windows save it.
  // A string with escapes is gathered in a buffer that doubles, and then copied.
  BoundedMemory memory((4 * text.size()) + (size_t{1} << 20));
  json::parser parser(&memory, {.max_depth = 32, .numbers = json::number_precision::precise});
  parser.reset(&memory);
  boost::system::error_code error;
  try {
    const size_t end = parser.write(text, error);
    if (error) {
      return absl::InvalidArgumentError(
          absl::StrCat("the body is not valid JSON at byte ", end + 1, ": ", error.message()));
    }
  } catch (const std::bad_alloc&) {
    return absl::InvalidArgumentError("the body has too many values");
  }
  const json::value value = parser.release();
  if (!value.is_object()) return absl::InvalidArgumentError("the body is not a JSON object");
  return json::object(value.get_object(), json::storage_ptr());  // A copy in ordinary memory.
}

const json::value& FieldOf(const json::object& object, std::string_view name) {
  static const json::value kNull;
  const json::value* const found = object.if_contains(name);
  return found == nullptr ? kNull : *found;
}

std::optional<double> NumberIn(const json::value& value) {
  double number = NAN;
  if (value.is_number()) number = value.to_number<double>();
  if (value.is_string() && !absl::SimpleAtod(value.get_string(), &number)) return std::nullopt;
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

int WholeNumberIn(const json::value& value) {
  return static_cast<int>(std::clamp(NumberIn(value).value_or(0), -1e9, 1e9));
}

HttpResponse JsonResponse(const json::value& body, int code) {
  return {.code = code,
          .content_type = "application/json; charset=utf-8",
          .body = json::serialize(body)};
}

HttpResponse TextResponse(std::string text) {
  return {.content_type = "text/plain; charset=utf-8", .body = std::move(text)};
}

std::string MediaTypeOf(const HttpRequest& request) {
  const std::string_view type = request.Header("content-type").value_or("");
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(type.substr(0, type.find(';'))));
}

}  // namespace assay
