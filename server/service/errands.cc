#include "server/service/errands.h"

#include <memory>
#include <variant>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "server/grading/judge_program.h"
#include "server/grading/verify.h"
#include "server/service/outage.h"
#include "server/status/status.h"
#include "server/stress/stress.h"

namespace assay {
namespace {

// Null if it has none, or several.
v1::Program* ProgramOf(Errand& errand) {
  if (errand.has_run()) return errand.mutable_run()->mutable_program();
  if (errand.has_hack()) return errand.mutable_hack()->mutable_program();
  if (errand.has_rejudge()) return errand.mutable_rejudge()->mutable_program();
  return errand.has_stress() ? errand.mutable_stress()->mutable_program() : nullptr;
}

Priority PriorityOf(const Errand& errand) {
  if (errand.has_stress() || errand.has_verify()) return Priority::kStress;
  return errand.has_rejudge() ? Priority::kRejudge : Priority::kLive;
}

absl::StatusOr<ErrandReply> LastReply(const Jobs::ErrandState& state) {
  if (!state.failure.empty()) return absl::InternalError(state.failure);
  ErrandReply reply;
  if (!reply.ParseFromString(state.reply))
    return absl::DataLossError("a worker's reply is damaged");
  if (!reply.has_error()) return reply;
  return absl::Status(static_cast<absl::StatusCode>(reply.error().code()), reply.error().message());
}

}  // namespace

Errands::Errands(Toolchains& toolchains, Revisions& revisions, Jobs& jobs, bool use_queue)
    : toolchains_(toolchains),
      revisions_(revisions),
      jobs_(jobs),
      use_queue_(use_queue),
      turns_(toolchains.slots(), [] { return std::make_unique<std::monostate>(); }) {}

absl::StatusOr<ErrandReply> Errands::Send(Problem* problem, Errand errand, const std::string& share,
                                          Observer see, const StopToken& stop) {
  if (!use_queue_) return Do(problem, errand, see, stop);
  Ticket ticket = {.priority = PriorityOf(errand), .caller = share};
  if (v1::Program* const program = ProgramOf(errand)) {
    ASSIGN_OR_RETURN(ticket.language, AdmitProgram(problem, toolchains_, *program));
    program->set_language(ticket.language);
  }
  if (problem != nullptr) {
    RETURN_IF_ERROR(revisions_.Publish(*problem, stop));
    errand.set_problem(problem->description().id());
    errand.set_problem_revision(problem->description().revision());
  }
  ASSIGN_OR_RETURN(const int64_t id, jobs_.PostErrand(ticket, errand.SerializeAsString()));
  const absl::Cleanup drop = [&] { jobs_.DropErrand(id).IgnoreError(); };  // Or else a sweep will.
  return Await(id, see, stop);
}

absl::StatusOr<ErrandReply> Errands::Await(int64_t id, Observer see, const StopToken& stop) {
  for (std::string shown;;) {
    const uint64_t rings = jobs_.bell().count(id);
    ASSIGN_OR_RETURN(Jobs::ErrandState state,
                     OutlastOutage([&] { return jobs_.CollectErrand(id); }, stop));
    if (state.has_ended) return LastReply(state);
    if (ErrandReply news; state.reply != shown && news.ParseFromString(state.reply)) see(news);
    shown = std::move(state.reply);
    RETURN_IF_ERROR(jobs_.AwaitRing(id, rings, stop));
  }
}

absl::StatusOr<ErrandReply> Errands::Do(Problem* problem, const Errand& errand, Observer see,
                                        const StopToken& stop) {
  ErrandReply reply;
  if (errand.has_run()) {
    ASSIGN_OR_RETURN(*reply.mutable_run(), RunProgram(problem, toolchains_, errand.run(), stop));
  } else if (errand.has_hack()) {
    ASSIGN_OR_RETURN(
        *reply.mutable_hack(),
        Hack(*problem, toolchains_, turns_, errand.hack().program(), errand.hack().input(), stop));
  } else if (errand.has_rejudge()) {
    ASSIGN_OR_RETURN(*reply.mutable_submission(),
                     JudgeProgram(*problem, toolchains_, errand.rejudge(), {}, stop));
  } else if (errand.has_stress()) {
    const auto report = [&](const v1::StressEvent::Progress& progress) {
      *reply.mutable_progress() = progress;
      see(reply);
    };
    ASSIGN_OR_RETURN(*reply.mutable_submission(),
                     Stress(*problem, toolchains_, turns_, errand.stress(), report, stop));
  } else if (errand.has_verify()) {
    // The last report is the result.
    const auto report = [&](const v1::Verification& verification) {
      *reply.mutable_verification() = verification;
      if (verification.outcome() == v1::Verification::OUTCOME_UNSPECIFIED) see(reply);
    };
    RETURN_IF_ERROR(Verify(*problem, toolchains_, errand.verify(), report, stop));
  } else {
    return absl::UnimplementedError("the worker is too old for this call; upgrade it");
  }
  return reply;
}

}  // namespace assay
