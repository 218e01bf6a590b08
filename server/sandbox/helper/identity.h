#ifndef SERVER_SANDBOX_HELPER_IDENTITY_H_
#define SERVER_SANDBOX_HELPER_IDENTITY_H_

#include <sys/types.h>

#include <optional>

namespace assay::box {

// The user and group that programs run as.
class Identity {
 public:
  // Gives this process the right to make namespaces. With `as_root` it has that already, and its
  // programs get a user id of their own. Otherwise it enters a user namespace.
  explicit Identity(bool as_root);

  // Gives up all privileges, at the latest with the next exec.
  void Assume() const;

 private:
  std::optional<uid_t> own_user_;
};

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_IDENTITY_H_
