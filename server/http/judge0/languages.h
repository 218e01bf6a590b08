// Judge0's language ids, and which of our languages each stands for.

#ifndef SERVER_HTTP_JUDGE0_LANGUAGES_H_
#define SERVER_HTTP_JUDGE0_LANGUAGES_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace assay {

struct Judge0Language {
  static constexpr int kExecutable = 44;
  static constexpr int kMultiFile = 89;

  // Null if there is none.
  static const Judge0Language* Find(int64_t number);
  static std::span<const Judge0Language> All();

  // Such as "C++ (GCC 12.2.0)", from what the toolchain calls itself. That may be unknown.
  std::string Name(std::string_view toolchain) const;

  int number = 0;
  // Ours. An operator may define those that are not built in.
  std::string_view id;
  std::string_view title;
  // What stands before the version in its name.
  std::string_view tool;
  // Without an extension. Empty if its name has no version either.
  std::string_view source_file;
  // It goes before the caller's own, where that keeps Judge0's behaviour.
  std::string_view compiler_argument;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_LANGUAGES_H_
