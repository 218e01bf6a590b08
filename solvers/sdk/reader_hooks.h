#ifndef SOLVERS_SDK_READER_HOOKS_H_
#define SOLVERS_SDK_READER_HOOKS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "solvers/sdk/reader.h"

namespace assay::sdk {

// Follows one reader for as long as this object lives, and makes it call StopReading at its first
// error. The reader finds it through the thread, because its layout has no room for another member.
class Reader::Hooks {
 public:
  explicit Hooks(Reader& reader) : reader_(reader), outer_(std::exchange(innermost_, this)) {}
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  virtual ~Hooks() { innermost_ = outer_; }

  // Null if the reader has none.
  static Hooks* Of(const Reader& reader) {
    Hooks* hooks = innermost_;
    while (hooks != nullptr && &hooks->reader_ != &reader) hooks = hooks->outer_;
    return hooks;
  }

  // The reader is about to look for a token from `position` on.
  virtual void BeforeToken(size_t /*position*/) {}
  virtual void OnToken(std::string_view /*token*/) {}
  // The line has a list on it, which may be empty.
  virtual void OnList() {}
  virtual void OnLineEnd() {}
  virtual void OnNumber(std::string_view /*name*/, int64_t /*value*/, int64_t /*min*/,
                        int64_t /*max*/) {}
  virtual void OnReal(std::string_view /*name*/, double /*value*/, double /*min*/, double /*max*/) {
  }
  virtual void OnWord(std::string_view /*name*/, size_t /*length*/, size_t /*min*/,
                      size_t /*max*/) {}

 protected:
  // `text` starts with the reader's text so far.
  void Extend(std::string_view text) { reader_.text_ = text; }

 private:
  static inline thread_local Hooks* innermost_ = nullptr;

  Reader& reader_;
  Hooks* outer_;
};

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_READER_HOOKS_H_
