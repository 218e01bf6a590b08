#include "server/wire/parse_request.h"

#include <cstdint>
#include <map>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"

namespace assay {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

absl::Status Malformed(const Descriptor& type) {
  return absl::InvalidArgumentError(absl::StrCat("the request is not a valid ", type.name()));
}

class FieldCounter {
 public:
  explicit FieldCounter(std::string_view bytes)
      : input_(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size())) {
    input_.PushLimit(static_cast<int>(bytes.size()));
  }

  bool saw_unknown() const { return saw_unknown_; }

  // Reads up to the stream's limit.
  absl::Status CountMessage(const Descriptor& type) {
    std::map<const FieldDescriptor*, int> items;
    while (input_.BytesUntilLimit() > 0) {
      const uint32_t tag = input_.ReadTag();
      const FieldDescriptor* field = type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
      if (++fields_ > kMaxRequestFields) {
        return absl::InvalidArgumentError(
            absl::StrCat("the request has too many fields; the limit is ", kMaxRequestFields));
      }
      if (field != nullptr && field->is_repeated() && ++items[field] > kMaxRepeatedItems) {
        return TooManyItems(*field, tag);
      }
      RETURN_IF_ERROR(CountValue(type, field, tag));
    }
    return absl::OkStatus();
  }

 private:
  // Counts the rest, from the item whose tag has just been read.
  absl::Status TooManyItems(const FieldDescriptor& field, uint32_t tag) {
    int count = kMaxRepeatedItems;
    for (uint32_t next = tag; next != 0 && WireFormatLite::SkipField(&input_, next);
         next = input_.ReadTag()) {
      if (next == tag) ++count;
    }
    return absl::InvalidArgumentError(absl::StrCat("the batch has ", count, " ", field.name(),
                                                   "; the limit is ", kMaxRepeatedItems));
  }

  absl::Status CountValue(const Descriptor& type, const FieldDescriptor* field, uint32_t tag) {
    const WireFormatLite::WireType wire_type = WireFormatLite::GetTagWireType(tag);
    // No proto3 message has a group, and skipping one would not count what is in it.
    if (wire_type == WireFormatLite::WIRETYPE_START_GROUP) return Malformed(type);
    // The parser takes a known number with another type for an unknown field.
    const bool is_known =
        field != nullptr && wire_type == WireFormatLite::WireTypeForFieldType(
                                             static_cast<WireFormatLite::FieldType>(field->type()));
    saw_unknown_ |= !is_known;
    if (!is_known || field->message_type() == nullptr) {
      return WireFormatLite::SkipField(&input_, tag) ? absl::OkStatus() : Malformed(type);
    }
    int size = 0;
    if (!input_.ReadVarintSizeAsInt(&size) || size > input_.BytesUntilLimit())
      return Malformed(type);
    const auto [outer, depth_left] = input_.IncrementRecursionDepthAndPushLimit(size);
    if (depth_left < 0) return Malformed(type);
    RETURN_IF_ERROR(CountMessage(*field->message_type()));
    input_.PopLimit(outer);
    input_.DecrementRecursionDepth();
    return absl::OkStatus();
  }

  CodedInputStream input_;
  int fields_ = 0;
  bool saw_unknown_ = false;
};

}  // namespace

absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message& request) {
  const Descriptor& type = *request.GetDescriptor();
  FieldCounter counter(bytes);
  RETURN_IF_ERROR(counter.CountMessage(type));
  if (!request.ParseFromString(bytes)) return Malformed(type);
  if (counter.saw_unknown()) request.DiscardUnknownFields();
  return absl::OkStatus();
}

}  // namespace assay
