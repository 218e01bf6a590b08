#include "solvers/sdk/read_error.h"

#include <csetjmp>
#include <exception>

namespace assay::sdk::internal {
namespace {

// No std::exception, so that a plugin's own handlers let it pass.
struct ReadError {};

thread_local bool is_stopping = false;
thread_local std::jmp_buf after_reading;

}  // namespace

void ReadUntilError(const std::function<void()>& read) {
  // Readers of release 1.0 never threw, so a plugin may read in a function that is noexcept.
  static const std::terminate_handler kUsual = std::set_terminate([] {
    if (is_stopping) std::longjmp(after_reading, 1);
    kUsual();
  });
  try {
    if (setjmp(after_reading) == 0) read();
  } catch (const ReadError&) {  // NOLINT(bugprone-empty-catch): the reader has the error.
  }
  is_stopping = false;
}

void StopReading() {
  is_stopping = true;
  throw ReadError();  // NOLINT(bugprone-std-exception-baseclass)
}

}  // namespace assay::sdk::internal
