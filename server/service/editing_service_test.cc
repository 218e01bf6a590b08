#include "server/service/editing_service.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

std::string Updated(const std::string& request_text) {
  using google::protobuf::TextFormat;
  v1::ProblemSettings settings;
  v1::UpdateProblemRequest request;
  EXPECT_TRUE(TextFormat::ParseFromString(
      "limits { cpu_time { seconds: 1 } memory_bytes: 7 } defines: 'A' hidden: true", &settings));
  EXPECT_TRUE(TextFormat::ParseFromString(request_text, &request));
  if (const absl::Status updated = UpdateSettings(request, settings); !updated.ok())
    return std::string(updated.message());
  return absl::StrCat(settings.limits().cpu_time().seconds(), ".",
                      settings.limits().cpu_time().nanos(), " ", settings.limits().memory_bytes(),
                      " ", absl::StrJoin(settings.defines(), ","),
                      settings.hidden() ? " hidden" : "");
}

TEST(UpdateSettings, ChangesWhatTheMaskNamesOrElseWhatIsSet) {
  EXPECT_EQ(Updated("settings { limits { cpu_time { nanos: 5 } } defines: 'B' }"),
            "0.5 7 B hidden");
  EXPECT_EQ(
      Updated("settings { defines: 'B' } update_mask { paths: ['hidden', 'limits.cpu_time'] }"),
      "0.0 7 A");
  EXPECT_EQ(Updated("settings { defines: 'B' } update_mask { paths: '*' }"), "0.0 0 B");
  EXPECT_EQ(Updated("update_mask { paths: 'visible' }"), "there is no setting \"visible\"");
}

}  // namespace
}  // namespace assay
