#ifndef SERVER_WIRE_SERIALISE_H_
#define SERVER_WIRE_SERIALISE_H_

#include <string>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/message_lite.h"

namespace assay {

// With maps in order of their keys, so that equal messages give equal bytes to hash.
inline std::string SerialiseStably(const google::protobuf::MessageLite& message) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeToCodedStream(&coded);
  }
  return bytes;
}

}  // namespace assay

#endif  // SERVER_WIRE_SERIALISE_H_
