// Decides when programs that fail put the reference in doubt.

#ifndef SERVER_HARDEN_DISPUTES_H_
#define SERVER_HARDEN_DISPUTES_H_

#include <span>
#include <string_view>
#include <vector>

#include "server/harden/new_test.h"

namespace assay {

// Up to the limit of Hardening.disputes.
absl::Status AddDispute(const Case& test, std::string_view output,
                        const std::vector<const Subject*>& programs, std::string_view reason,
                        v1::Hardening& report);

// Takes the tests whose answers are in doubt out of `tests`, and reports them. Every program must
// have run on them.
absl::Status SettleDisputes(const HardenJob& job, std::vector<NewTest>& tests,
                            v1::Hardening& report);

}  // namespace assay

#endif  // SERVER_HARDEN_DISPUTES_H_
