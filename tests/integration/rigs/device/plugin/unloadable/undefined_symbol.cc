// A plugin built for another TensorFlow release: it calls a function that this one does not export.

namespace tsl::internal {
void RemovedInThisRelease();
}

extern "C" void SE_InitPlugin(void*, void*) { tsl::internal::RemovedInThisRelease(); }
