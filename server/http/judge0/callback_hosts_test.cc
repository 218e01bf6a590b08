#include "server/http/judge0/callback_hosts.h"

#include <string>

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(CallbackHosts, AllowsOnlyListedHostsAndPorts) {
  const CallbackHosts hosts =
      CallbackHosts::Parse({"Site.example", "api.example:443", "[::1]:80"}).value();
  for (const char* url : {"http://site.example:8/a?b", "HTTPS://me:key@SITE.example",
                          "https://api.example/", "http://[::1]/"}) {
    EXPECT_TRUE(hosts.Check(url).ok()) << url;
  }
  for (const char* url : {"http://api.example/", "http://a.site.example", "http://site.example.org",
                          "http://site.example@other.example", "http://other.example#@site.example",
                          "http://other.example/site.example", "ftp://site.example", "site.example",
                          "http://site.example/a\r\nB: c"}) {
    EXPECT_FALSE(hosts.Check(url).ok()) << url;
  }
  EXPECT_FALSE(hosts.Check(std::string("http://site.example") + '\0').ok());
  EXPECT_FALSE(hosts.Check("http://site.example/" + std::string(4096, 'a')).ok());
}

TEST(CallbackHosts, RefusesAnEntryThatIsNoHost) {
  for (const char* entry : {"", "*", "http://site.example", "site.example/a", "a@b", "a:b"}) {
    EXPECT_FALSE(CallbackHosts::Parse({entry}).ok()) << entry;
  }
}

}  // namespace
}  // namespace assay
