#include "server/sandbox/helper/identity.h"

#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <string>

#include "server/sandbox/helper/system.h"

namespace assay::box {
namespace {

// Above the ranges that distributions and systemd hand out. Adding a process id makes it unique.
constexpr uid_t kFirstUser = 1'900'000'000;
// Anything but 0, which would keep its capabilities across exec.
constexpr const char* kUserInNamespace = "1000 ";

}  // namespace

Identity::Identity(bool as_root) {
  if (as_root) {
    own_user_ = kFirstUser + getpid();
    return;
  }
  const std::string user = std::to_string(geteuid());
  const std::string group = std::to_string(getegid());
  Must(unshare(CLONE_NEWUSER), "make a user namespace");
  Write("/proc/self/setgroups", "deny");
  Write("/proc/self/uid_map", kUserInNamespace + user + " 1");
  Write("/proc/self/gid_map", kUserInNamespace + group + " 1");
}

void Identity::Assume() const {
  if (own_user_) {
    Must(setgroups(0, nullptr), "drop groups");
    Must(setresgid(*own_user_, *own_user_, *own_user_), "change group");
    Must(setresuid(*own_user_, *own_user_, *own_user_), "change user");
  }
  Must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up privileges");
}

}  // namespace assay::box
