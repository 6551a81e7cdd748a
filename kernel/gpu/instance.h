// The Vulkan loader and its devices. The loader is opened at run time, so a machine without it still works.
#pragma once

#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_SMART_HANDLE
#include <vulkan/vulkan_raii.hpp>

#include <memory>
#include <vector>

#include "kernel/gpu/gpu_lane.h"

namespace karat {

// A device that has what the shaders need.
struct Candidate {
  vk::raii::PhysicalDevice device;
  uint32_t queueFamily;
  GpuProbe description;
  int rank;  // 0 for a discrete GPU, 1 for one that shares the host's memory, 2 for software
};

// Null if there is no loader.
PFN_vkGetInstanceProcAddr openVulkanLoader(GpuFault fault);

class Instance {
 public:
  Instance(PFN_vkGetInstanceProcAddr loader, GpuOptions options);

  // Best first.
  std::vector<Candidate> candidates() const;

 private:
  GpuOptions options_;
  vk::raii::Context context_;
  vk::raii::Instance instance_ = nullptr;
  vk::raii::DebugUtilsMessengerEXT messenger_ = nullptr;
};

}  // namespace karat
