// libsim_plugin.so: the calls of vllm-ascend's and torchair's libraries that must do something. The rest are stubs.
#include <cstring>

extern "C" {

const char* aclrtGetSocName();

int strcpy_s(char* to, size_t room, const char* from) {
  if (std::strlen(from) >= room) return 1;
  std::strcpy(to, from);
  return 0;
}

int rtGetSocVersion(char* to, unsigned room) { return strcpy_s(to, room, aclrtGetSocName()); }

}  // extern "C"
