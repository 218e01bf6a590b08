#include "server/sandbox/relay.h"

#include <poll.h>

#include <array>
#include <climits>

#include "server/sandbox/streams.h"

namespace assay {

constexpr size_t kKeptTranscriptBytes = 4096;

absl::StatusOr<Relay> Relay::Open() {
  ASSIGN_OR_RETURN(Pipe input, MakeProgramPipe());
  ASSIGN_OR_RETURN(Pipe output, MakeProgramPipe());
  return Relay(std::move(input), std::move(output));
}

bool Relay::Forward(const Channel& to_program, const Channel& to_interactor) {
  const bool heard = Move(output_.read_end, to_interactor.pipe.write_end, '<');
  const bool said = Move(to_program.pipe.read_end, input_.write_end, '>');
  if (!to_program.pipe.write_end.valid() && UnreadBytes(to_program.pipe.read_end.get()) == 0)
    input_.write_end.Close();
  return heard || said;
}

bool Relay::Move(const Fd& from, const Fd& to, char mark) {
  // A pipe that is ready takes this much at once.
  std::array<char, PIPE_BUF> buffer;
  pollfd room = {.fd = to.get(), .events = POLLOUT};
  if (UnreadBytes(from.get()) == 0 || poll(&room, 1, 0) != 1) return false;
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
