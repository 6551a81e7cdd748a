// Standing in front of gRPC, this tells ThreadSanitizer the orders that Karat relies on and cannot see in the
// packaged library: an operation is begun before its completion is delivered, a call's last callback is
// scheduled before it runs, and Abseil's mutex guards a reactor. Most of these functions are internal, so
// they go by their symbols in Debian's build.
#include <dlfcn.h>
#include <grpc/grpc.h>
#include <grpcpp/support/server_callback.h>
#include <sanitizer/tsan_interface.h>

#define KARAT_BEGIN_OP "_Z16grpc_cq_begin_opP21grpc_completion_queuePv"
#define KARAT_SCHEDULE "_ZN9grpc_core8Executor7EnqueueEP12grpc_closureN4absl7debian36StatusEb"
#define KARAT_RUN_SCHEDULED "_ZN9grpc_core8Executor11RunClosuresEPKc17grpc_closure_list"
#define KARAT_LOCK "_ZN4absl7debian35Mutex4LockEv"
#define KARAT_UNLOCK "_ZN4absl7debian35Mutex6UnlockEv"

bool beginOperation(void* queue, void* tag) asm(KARAT_BEGIN_OP);
void schedule(void* executor, void* closure, void* status, bool isShort) asm(KARAT_SCHEDULE);
size_t runScheduled(const char* name, void* first, void* last) asm(KARAT_RUN_SCHEDULED);
void lockMutex(void* mutex) asm(KARAT_LOCK);
void unlockMutex(void* mutex) asm(KARAT_UNLOCK);

namespace {

template <typename Function>
Function* hiddenBy(Function* /*replacement*/, const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

char scheduled = 0;

}  // namespace

bool beginOperation(void* queue, void* tag) {
  static auto* const original = hiddenBy(beginOperation, KARAT_BEGIN_OP);
  __tsan_release(tag);
  return original(queue, tag);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* cq, gpr_timespec deadline, void* reserved) {
  static auto* const original = hiddenBy(grpc_completion_queue_next, __func__);
  const grpc_event event = original(cq, deadline, reserved);
  if (event.type == GRPC_OP_COMPLETE) __tsan_acquire(event.tag);
  return event;
}

void schedule(void* executor, void* closure, void* status, bool isShort) {
  static auto* const original = hiddenBy(schedule, KARAT_SCHEDULE);
  __tsan_release(&scheduled);
  original(executor, closure, status, isShort);
}

size_t runScheduled(const char* name, void* first, void* last) {
  static auto* const original = hiddenBy(runScheduled, KARAT_RUN_SCHEDULED);
  __tsan_acquire(&scheduled);
  return original(name, first, last);
}

void lockMutex(void* mutex) {
  static auto* const original = hiddenBy(lockMutex, KARAT_LOCK);
  original(mutex);
  __tsan_acquire(mutex);
}

void unlockMutex(void* mutex) {
  static auto* const original = hiddenBy(unlockMutex, KARAT_UNLOCK);
  __tsan_release(mutex);
  original(mutex);
}

// The library counts down to these two with instructions of its own.
namespace grpc::internal {

void ServerCallbackCall::ScheduleOnDone(bool inline_ondone) {
  using Original = void (*)(ServerCallbackCall*, bool);
  __tsan_acquire(&callbacks_outstanding_);
  reinterpret_cast<Original>(dlsym(RTLD_NEXT, "_ZN4grpc8internal18ServerCallbackCall14ScheduleOnDoneEb"))(
      this, inline_ondone);
}

void ServerCallbackCall::CallOnCancel(ServerReactor* reactor) {
  using Original = void (*)(ServerCallbackCall*, ServerReactor*);
  __tsan_acquire(&on_cancel_conditions_remaining_);
  reinterpret_cast<Original>(dlsym(
      RTLD_NEXT, "_ZN4grpc8internal18ServerCallbackCall12CallOnCancelEPNS0_13ServerReactorE"))(this, reactor);
}

}  // namespace grpc::internal
