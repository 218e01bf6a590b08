#ifndef SERVER_HARDEN_CHOOSE_TESTS_H_
#define SERVER_HARDEN_CHOOSE_TESTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/time/time.h"
#include "server/harden/gaps.h"
#include "server/harden/new_test.h"

namespace assay {

// A few tests that catch every subject which has failed, and that fill the gaps. Every program has
// run on each of them, under the problem's own limits. Shrinking and the mutants' runs end at
// `deadline`.
absl::StatusOr<std::vector<NewTest>> ChooseTests(const HardenJob& job,
                                                 std::span<Subject* const> subjects, Gaps& gaps,
                                                 absl::Time deadline, v1::Hardening& report);

}  // namespace assay

#endif  // SERVER_HARDEN_CHOOSE_TESTS_H_
