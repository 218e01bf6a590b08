#include "solvers/sdk/conversation.h"

#include <unistd.h>

#include <array>
#include <string_view>

#include "solvers/sdk/text.h"

namespace assay::sdk::internal {

constexpr size_t kMostReceivedBytes = size_t{64} << 20;

void Conversation::CloseOutput() {
  TakeWritten();
  Send();
  close(to_program_);
}

// A token is whole once a space follows it. Reading no further keeps a verdict from depending on
// what the program does afterwards.
void Conversation::BeforeToken(size_t position) {
  TakeWritten();
  if (end_ > position) return;
  const size_t start = end_;
  while (HasByte() && IsSpace(received_[end_])) ++end_;
  while (HasByte() && !IsSpace(received_[end_])) ++end_;
  const std::string_view text = std::string_view(received_).substr(0, end_);
  Extend(text);
  transcript_.Add(Transcript::kFromProgram, text.substr(start));
  reader_.Require(end_ <= kMostReceivedBytes, "the program wrote more than 64 MiB");
}

std::string Conversation::TakeTranscript() {
  TakeWritten();
  return transcript_.ToString();
}

void Conversation::TakeWritten() {
  const std::string text = writer_.Take();
  transcript_.Add(Transcript::kToProgram, text);
  unsent_ += text;
}

void Conversation::Send() {
  for (std::string_view rest = unsent_; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(write(to_program_, rest.data(), rest.size()));
    if (sent < 0) break;
    rest.remove_prefix(sent);
  }
  unsent_.clear();
}

bool Conversation::HasByte() {
  if (end_ < received_.size()) return true;
  if (reached_end_ || end_ > kMostReceivedBytes) return false;
  Send();
  std::array<char, 1 << 16> buffer;
  const ssize_t count = TEMP_FAILURE_RETRY(read(from_program_, buffer.data(), buffer.size()));
  reached_end_ = count <= 0;
  if (count > 0) received_.append(buffer.data(), count);
  return count > 0;
}

}  // namespace assay::sdk::internal
