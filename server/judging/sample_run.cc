#include "server/judging/sample_run.h"

#include <memory>
#include <string>

#include "server/text/escape.h"

namespace assay {
namespace {

constexpr size_t kShownSampleRunBytes = 8 << 10;

absl::Status ReadStart(const Content& content, std::string& start, v1::SampleRun& run) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, content.Open());
  while (start.size() <= kShownSampleRunBytes) {
    ASSIGN_OR_RETURN(const std::string_view chunk, source->Next());
    if (chunk.empty()) return absl::OkStatus();
    start += chunk.substr(0, kShownSampleRunBytes + 1);
  }
  size_t end = kShownSampleRunBytes;
  while (end + 3 > kShownSampleRunBytes && ContinuesCharacter(start[end])) --end;
  start.resize(end);
  run.set_truncated(true);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::SampleRun> DescribeSampleRun(const Task& task, const Test& declared,
                                                const Case& test, std::string_view output,
                                                const StopToken& stop) {
  v1::SampleRun run;
  // The files of such a test are the jury's, and not what the program reads.
  if (task.description.interactive() || task.passes > 1) return run;
  ASSIGN_OR_RETURN(const Content input, declared.shown_input
                                            ? task.files->Open(*declared.shown_input, stop)
                                            : test.input);
  ASSIGN_OR_RETURN(const Content answer, declared.shown_answer
                                             ? task.files->Open(*declared.shown_answer, stop)
                                             : test.answer);
  RETURN_IF_ERROR(ReadStart(input, *run.mutable_input(), run));
  RETURN_IF_ERROR(ReadStart(answer, *run.mutable_answer(), run));
  RETURN_IF_ERROR(ReadStart(Content::Borrow(output), *run.mutable_output(), run));
  return run;
}

}  // namespace assay
