#ifndef SERVER_COMPARE_SNIPPET_H_
#define SERVER_COMPARE_SNIPPET_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace assay {

// The few bytes worth showing of a token or gap of any length: those around its first difference.
class Snippet {
 public:
  // Adds bytes that both sides share. These calls come first.
  void AddCommon(std::string_view piece);
  // Adds bytes from the first difference on.
  void AddRest(std::string_view piece);

  // Whether more bytes would change nothing.
  bool full() const { return text_.size() > kShown + kLongestCharacter; }
  // All that was added if that is short, else empty.
  std::string_view whole() const;
  // Escaped, with an ellipsis for each end that was cut.
  std::string Excerpt() const;

 private:
  static constexpr size_t kShown = 48;
  static constexpr size_t kCommonShown = 24;
  static constexpr size_t kLongestCharacter = 4;

  std::string text_;
  bool cut_at_start_ = false;
};

}  // namespace assay

#endif  // SERVER_COMPARE_SNIPPET_H_
