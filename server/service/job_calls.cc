#include "server/service/job_calls.h"

#include <cstdint>
#include <utility>

#include "server/judging/judge_program.h"
#include "server/judging/run_request.h"
#include "server/task/id.h"
#include "server/wire/error.h"

namespace assay {
namespace {

// Null if it has none, or several.
v1::Program* ProgramOf(JobRequest& work) {
  if (work.has_run()) return work.mutable_run()->mutable_program();
  if (work.has_hack()) return work.mutable_hack()->mutable_program();

  return work.has_stress() ? work.mutable_stress()->mutable_program() : nullptr;
}

absl::StatusOr<JobReply> ResultOf(const absl::StatusOr<JobState>& last) {
  RETURN_IF_ERROR(last.status());
  if (last->reply.has_error()) return FromProto(last->reply.error());
  return last->reply;
}

}  // namespace

absl::StatusOr<Priority> QueuePriority(v1::Priority priority) {
  if (!v1::Priority_IsValid(priority)) return absl::InvalidArgumentError("unknown priority");
  return priority == v1::PRIORITY_LOW ? Priority::kRejudge : Priority::kLive;
}

std::string LaneOf(const std::string& language) {
  // No worker lists the language of projects, and each has it.
  return language == kProjectLanguage ? "" : language;
}

absl::Status JobCalls::Pin(const Task& task, const StopToken& stop) {
  // A private job ends with the command that made it, which has the problem's files at hand.
  if (queue_.is_private() || task.id().empty() || task.id() == kDefinitionId)
    return absl::OkStatus();
  return revisions_.Pin(task, stop);
}

absl::Status JobCalls::Start(const Task& task, Request request) {
  JobRequest& work = request.work;
  Placement placement = {.priority = request.priority, .owner = request.owner};
  if (v1::Program* const program = ProgramOf(work)) {
    ASSIGN_OR_RETURN(const std::string language, work.has_run()
                                                     ? AdmitRun(task, languages_, work.run())
                                                     : AdmitProgram(task, languages_, *program));
    program->set_language(language);
    placement.language = LaneOf(language);
  }
  // There may be no other worker, so this one takes it even if it is limited to other languages.
  if (judges_alone_) placement.language.clear();
  RETURN_IF_ERROR(Pin(task, request.stop));
  work.set_problem(task.id());
  work.set_problem_revision(task.revision());
  ASSIGN_OR_RETURN(const int64_t id, queue_.AddCall(placement, work));
  auto listener = [this, id, progress = std::move(request.progress), done = std::move(request.done),
                   shown = std::string()](const absl::StatusOr<JobState>& state) mutable {
    if (state.ok() && !state->has_ended) {
      const std::string news = state->reply.SerializeAsString();
      if (progress && std::exchange(shown, news) != news) progress(state->reply);
      return true;
    }
    threads_.Post([this, id, done = std::move(done), result = ResultOf(state)]() mutable {
      queue_.DropCall(id).IgnoreError();  // Or else a sweep will.
      done(std::move(result));
    });
    return false;
  };
  watchers_.Watch(KeyOfCall(id), request.stop, std::move(listener));
  return absl::OkStatus();
}

}  // namespace assay
