#ifndef SERVER_HTTP_JUDGE0_CONFIG_H_
#define SERVER_HTTP_JUDGE0_CONFIG_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/http/json.h"

namespace assay {

// The release of Judge0 whose API is served. Clients choose language ids by it.
inline constexpr std::string_view kJudge0Version = "1.13.1";

// Judge0's defaults, limits and switches, by their names in /config_info.
class Judge0Config {
 public:
  // As Judge0 has them without a judge0.conf, but that deleting is on, since it needs an admin.
  Judge0Config();

  // From a judge0.conf. It passes over what is not about submissions, but refuses a file that
  // guards a server which would here be open.
  static absl::StatusOr<Judge0Config> Parse(std::string_view text, bool server_authenticates);

  // The names that the file gave a value to in vain.
  const std::vector<std::string>& passed_over() const { return passed_over_; }
  const json::object& values() const { return values_; }
  double Number(std::string_view name) const { return values_.at(name).to_number<double>(); }
  bool IsOn(std::string_view name) const { return values_.at(name).as_bool(); }

 private:
  absl::Status Set(std::string_view name, std::string_view text);

  json::object values_;
  std::vector<std::string> passed_over_;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_CONFIG_H_
