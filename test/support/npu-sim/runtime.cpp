// libascendcl.so: CANN's runtime. Device memory is host memory, and all work is done before the call returns,
// so streams and events are mere tokens. The declarations come from the headers in torch_npu's wheel.
#include <dlfcn.h>
#include <malloc.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "third_party/acl/inc/acl/acl.h"

extern "C" int drvGetDevNum(unsigned* count);

namespace {

const char* setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value ? value : otherwise;
}

// The host's numbers of the cards that this process sees. A list out of order hides them all, as torch_npu expects.
std::vector<int> visibleCards() {
  unsigned count = 0;
  drvGetDevNum(&count);
  std::vector<int> cards;
  const char* list = std::getenv("ASCEND_RT_VISIBLE_DEVICES");
  for (unsigned card = 0; !list && card < count; ++card) cards.push_back(card);
  std::istringstream items(list ? list : "");
  for (unsigned card; items >> card && card < count; items.ignore()) {
    if (!cards.empty() && int(card) <= cards.back()) return {};
    cards.push_back(card);
  }
  return cards;
}

size_t capacity() { return std::atoll(setting("NPU_SIM_MEMORY_MB", "65536")) << 20; }

uint64_t microseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

thread_local int currentDevice = -1;
thread_local std::string lastError;
std::atomic<size_t> bytesInUse{0};
char contexts[64];  // A context is the address of its device's element.

// The operators outside aten are written in Python, in a file beside this library.
bool registerFusedOperators() {
  Dl_info library;
  dladdr(contexts, &library);
  const std::string path = library.dli_fname;
  const std::string file = path.substr(0, path.rfind('/')) + "/fused_operators.py";
  const std::string code = "__import__('runpy').run_path(r'''" + file + "''')";
  const auto find = [](const char* name) { return dlsym(RTLD_DEFAULT, name); };
  const int state = reinterpret_cast<int (*)()>(find("PyGILState_Ensure"))();
  const int failed = reinterpret_cast<int (*)(const char*)>(find("PyRun_SimpleString"))(code.c_str());
  reinterpret_cast<void (*)(int)>(find("PyGILState_Release"))(state);
  return !failed;
}

}  // namespace

// For the other libraries of the simulation.
extern "C" int simCurrentCard() { return visibleCards().at(currentDevice); }
extern "C" int simFail(int code, const char* message) {
  lastError = message;
  return code;
}
extern "C" bool simTakeBytes(size_t size) {
  if (bytesInUse + size > capacity()) return false;
  bytesInUse += size;
  return true;
}
extern "C" void simReturnBytes(size_t size) { bytesInUse -= size; }

extern "C" {

// Start and end

aclError aclInit(const char* configFile) {
  if (visibleCards().empty()) return simFail(ACL_ERROR_RT_INVALID_DEVICEID, "npu-sim: no card is visible");
  // torch_npu is whole by now, so its kernels can be replaced.
  void* operators = dlopen("libopapi.so", RTLD_NOW);
  if (!operators) return simFail(ACL_ERROR_INTERNAL_ERROR, dlerror());
  reinterpret_cast<void (*)()>(dlsym(operators, "simReplaceKernels"))();
  return registerFusedOperators() ? ACL_SUCCESS : simFail(ACL_ERROR_INTERNAL_ERROR, "npu-sim: fused_operators.py failed");
}

aclError aclsysGetCANNVersion(aclCANNPackageName package, aclCANNPackageVersion* version) {
  *version = {};
  std::strcpy(version->version, package == ACL_PKG_NAME_DRIVER ? "25.5.1" : setting("NPU_SIM_CANN", "8.5.0"));
  return ACL_SUCCESS;
}

aclError aclrtGetSysParamOpt(aclSysParamOpt, int64_t* value) {
  *value = 0;  // No option, such as deterministic kernels, is on.
  return ACL_SUCCESS;
}

// torch_npu 2.5 asks whether operators are compiled on the fly, and would then not use aclnn.
size_t aclGetCompileoptSize(int) { return sizeof "disable"; }

aclError aclGetCompileopt(int, char* value, size_t) {
  std::strcpy(value, "disable");
  return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg() { return lastError.c_str(); }

// Devices

const char* aclrtGetSocName() { return setting("NPU_SIM_SOC", "Ascend910B2"); }

aclError aclrtGetDeviceCount(uint32_t* count) {
  *count = visibleCards().size();
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t device) {
  if (device < 0 || size_t(device) >= visibleCards().size())
    return simFail(ACL_ERROR_RT_INVALID_DEVICEID, "npu-sim: no such device");
  const char* journal = std::getenv("NPU_SIM_JOURNAL");
  if (journal && device != currentDevice) std::ofstream(journal, std::ios::app) << visibleCards()[device] << '\n';
  currentDevice = device;
  return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t* device) {
  if (currentDevice < 0) return ACL_ERROR_RT_CONTEXT_NULL;
  *device = currentDevice;
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  if (currentDevice < 0) return ACL_ERROR_RT_CONTEXT_NULL;
  *context = &contexts[currentDevice];
  return ACL_SUCCESS;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  return aclrtSetDevice(device) ?: aclrtGetCurrentContext(context);
}

aclError aclrtSetCurrentContext(aclrtContext context) { return aclrtSetDevice(static_cast<char*>(context) - contexts); }

aclError aclGetDeviceCapability(uint32_t, aclDeviceInfo, int64_t* value) {
  *value = 24;  // Cores, or bytes of cache: nothing depends on it.
  return ACL_SUCCESS;
}

aclError aclrtDeviceCanAccessPeer(int32_t* can, int32_t, int32_t) {
  *can = 1;
  return ACL_SUCCESS;
}

// Memory

aclError aclrtMallocHost(void** memory, size_t size) {
  return posix_memalign(memory, 512, size) ? ACL_ERROR_RT_MEMORY_ALLOCATION : ACL_SUCCESS;
}

aclError aclrtFreeHost(void* memory) {
  std::free(memory);
  return ACL_SUCCESS;
}

aclError aclrtMalloc(void** memory, size_t size, aclrtMemMallocPolicy) {
  if (bytesInUse + size > capacity() || aclrtMallocHost(memory, size)) return ACL_ERROR_RT_MEMORY_ALLOCATION;
  bytesInUse += malloc_usable_size(*memory);
  return ACL_SUCCESS;
}

aclError aclrtMallocAlign32(void** memory, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(memory, size, policy);
}

aclError aclrtFree(void* memory) {
  bytesInUse -= malloc_usable_size(memory);
  return aclrtFreeHost(memory);
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total) {
  *total = capacity();
  *free = *total - std::min<size_t>(*total, bytesInUse);
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind) {
  if (size > room) return ACL_ERROR_INVALID_PARAM;
  std::memmove(to, from, size);
  return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind kind, aclrtStream) {
  return aclrtMemcpy(to, room, from, size, kind);
}

aclError aclrtMemset(void* memory, size_t, int32_t value, size_t size) {
  std::memset(memory, value, size);
  return ACL_SUCCESS;
}

// Streams and events. An event holds the time at which it was recorded.

aclError aclrtCreateStream(aclrtStream* stream) {
  *stream = new char;
  return ACL_SUCCESS;
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) { return aclrtCreateStream(stream); }

aclError aclrtStreamQuery(aclrtStream, aclrtStreamStatus* status) {
  *status = ACL_STREAM_STATUS_COMPLETE;
  return ACL_SUCCESS;
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) {
  *event = new uint64_t(0);
  return ACL_SUCCESS;
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) { return aclrtCreateEventWithFlag(event, flag); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream) {
  *static_cast<uint64_t*>(event) = microseconds();
  return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent, aclrtEventRecordedStatus* status) {
  *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  *milliseconds = (*static_cast<uint64_t*>(end) - *static_cast<uint64_t*>(start)) / 1000.0;
  return ACL_SUCCESS;
}

}  // extern "C"
