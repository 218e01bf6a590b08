#include "server/sandbox/relay.h"

#include <poll.h>

#include <array>
#include <climits>

#include "server/sandbox/streams.h"

namespace assay {

namespace {

constexpr size_t kKeptTranscriptBytes = 4096;

bool HasRoom(const Fd& write_end) {
  pollfd room = {.fd = write_end.get(), .events = POLLOUT};
  return poll(&room, 1, 0) == 1;
}

}  // namespace

absl::StatusOr<Relay> Relay::Open(const Channel& to_program, const Channel& to_interactor) {
  ASSIGN_OR_RETURN(Pipe input, MakeProgramPipe());
  ASSIGN_OR_RETURN(Pipe output, MakeProgramPipe());
  // A program may open the other ends of its pipes, and take what was ready.
  for (const int end : {input.write_end.get(), output.read_end.get(),
                        to_program.pipe.read_end.get(), to_interactor.pipe.write_end.get()}) {
    if (fcntl(end, F_SETFL, O_NONBLOCK) != 0) return SystemError(errno, "cannot set up a pipe");
  }
  return Relay(to_program, to_interactor, std::move(input), std::move(output));
}

void Relay::Forward() {
  // It empties full pipes, and yet lets the caller watch the limits of programs that never stop.
  for (size_t turn = 0; turn <= kInteractivePipeBytes / PIPE_BUF; ++turn) {
    const bool heard = Move(output_.read_end, to_interactor_->pipe.write_end, '<');
    if (!Move(to_program_->pipe.read_end, input_.write_end, '>') && !heard) break;
  }
  if (!to_program_->pipe.write_end.valid() && UnreadBytes(to_program_->pipe.read_end.get()) == 0)
    input_.write_end.Close();
}

std::array<int, 2> Relay::Sources() const {
  return {HasRoom(to_interactor_->pipe.write_end) ? output_.read_end.get() : -1,
          HasRoom(input_.write_end) ? to_program_->pipe.read_end.get() : -1};
}

bool Relay::Move(const Fd& from, const Fd& to, char mark) {
  // A pipe that is ready takes this much at once.
  std::array<char, PIPE_BUF> buffer;
  if (UnreadBytes(from.get()) == 0 || !HasRoom(to)) return false;
  const std::string_view text(buffer.data(), ReadSome(from.get(), buffer).value_or(0));
  Record(mark, text);
  return WriteAll(to.get(), text).ok();
}

void Relay::Record(char mark, std::string_view text) {
  if (std::exchange(mark_, mark) != mark && !text_.empty() && text_.back() != '\n') text_ += '\n';
  for (const char byte : text) {
    if (text_.empty() || text_.back() == '\n') text_ += {mark, ' '};
    text_ += byte;
  }
  if (text_.size() > 4 * kKeptTranscriptBytes)
    text_.erase(kKeptTranscriptBytes, text_.size() - (3 * kKeptTranscriptBytes));
}

std::string Relay::Transcript() const {
  if (text_.size() <= 2 * kKeptTranscriptBytes) return text_;
  std::string_view end = std::string_view(text_).substr(text_.size() - kKeptTranscriptBytes);
  end.remove_prefix(end.substr(0, kKeptTranscriptBytes / 2).find('\n') + 1);
  return text_.substr(0, kKeptTranscriptBytes).append("\n…\n").append(end);
}

}  // namespace assay
