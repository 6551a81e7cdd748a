#include "kernel/gpu/instance.h"

#include <dlfcn.h>

#include <algorithm>

#include "kernel/gpu/dispatch.h"

#ifdef __SANITIZE_ADDRESS__
// The loader unloads a driver with its instance, and what the driver's globals point to then looks leaked.
// Keeping libraries loaded ends that without a suppression, which could hide leaks of Karat's own.
extern "C" int dlclose(void* /*library*/) noexcept { return 0; }
#endif

namespace karat {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL forwardMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                              VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                              const VkDebugUtilsMessengerCallbackDataEXT* message,
                                              void* options) {
  static_cast<const GpuOptions*>(options)->onValidationMessage(message->pMessage);
  return VK_FALSE;
}

int rankOf(vk::PhysicalDeviceType type) {
  if (type == vk::PhysicalDeviceType::eCpu) return 2;
  return type == vk::PhysicalDeviceType::eDiscreteGpu ? 0 : 1;
}

}  // namespace

PFN_vkGetInstanceProcAddr openVulkanLoader(GpuFault fault) {
  // It is never closed: drivers leave threads behind that run their code.
  void* library = dlopen(fault == GpuFault::NoLoader ? "libvulkan.so.absent" : "libvulkan.so.1", RTLD_NOW);
  return library ? reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"))
                 : nullptr;
}

Instance::Instance(PFN_vkGetInstanceProcAddr loader, GpuOptions options)
    : options_(std::move(options)), context_(loader) {
  const vk::ApplicationInfo application{.pApplicationName = "karat", .apiVersion = VK_API_VERSION_1_2};
  if (!options_.onValidationMessage) {
    instance_ = context_.createInstance({.pApplicationInfo = &application});
    return;
  }

  const char* layer = "VK_LAYER_KHRONOS_validation";
  const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto hazards = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
  const vk::ValidationFeaturesEXT features{.enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &hazards};
  instance_ = context_.createInstance({.pNext = &features,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = 1,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = extensions.size(),
                                       .ppEnabledExtensionNames = extensions.data()});
  using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
  using Type = vk::DebugUtilsMessageTypeFlagBitsEXT;
  messenger_ =
      instance_.createDebugUtilsMessengerEXT({.messageSeverity = Severity::eWarning | Severity::eError,
                                              .messageType = Type::eValidation | Type::ePerformance,
                                              .pfnUserCallback = forwardMessage,
                                              .pUserData = &options_});
}

std::vector<Candidate> Instance::candidates() const {
  std::vector<Candidate> candidates;
  if (options_.fault == GpuFault::NoDevice) return candidates;
  for (vk::raii::PhysicalDevice& device : instance_.enumeratePhysicalDevices()) {
    const vk::PhysicalDeviceProperties properties = device.getProperties();
    const auto families = device.getQueueFamilyProperties();
    const auto family = std::ranges::find_if(families, [](const auto& queues) {
      return static_cast<bool>(queues.queueFlags & vk::QueueFlagBits::eCompute);
    });
    const uint32_t mostInvocations = std::min(properties.limits.maxComputeWorkGroupInvocations,
                                              properties.limits.maxComputeWorkGroupSize[0]);
    if (properties.apiVersion < VK_API_VERSION_1_2 || family == families.end() ||
        mostInvocations < kGroupSize) {
      continue;
    }
    const auto features =
        device.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features>();
    if (!features.get<vk::PhysicalDeviceVulkan12Features>().bufferDeviceAddress) continue;
    const auto driver =
        device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>()
            .get<vk::PhysicalDeviceDriverProperties>();
    candidates.push_back({std::move(device),
                          static_cast<uint32_t>(family - families.begin()),
                          {.deviceName = properties.deviceName.data(),
                           .driver = fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data()),
                           .software = properties.deviceType == vk::PhysicalDeviceType::eCpu},
                          rankOf(properties.deviceType)});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::rank);
  return candidates;
}

}  // namespace karat
