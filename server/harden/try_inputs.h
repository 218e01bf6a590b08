#ifndef SERVER_HARDEN_TRY_INPUTS_H_
#define SERVER_HARDEN_TRY_INPUTS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "server/harden/gaps.h"
#include "server/harden/new_inputs.h"
#include "server/harden/subject.h"

namespace assay {

// Tries each new input on every subject that has not failed yet, until `deadline`. Sets their
// `failing`, and offers the inputs to `gaps`. An input on which the checker or the interactor fails
// goes into the report as a dispute. `counted` is called by one thread at a time.
absl::Status TryNewInputs(const HardenJob& job, NewInputs& inputs,
                          std::span<Subject* const> subjects, Gaps& gaps, absl::Time deadline,
                          v1::Hardening& report, absl::FunctionRef<void()> counted);

}  // namespace assay

#endif  // SERVER_HARDEN_TRY_INPUTS_H_
