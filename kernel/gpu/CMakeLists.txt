find_package(VulkanHeaders REQUIRED CONFIG)
find_program(GLSLC glslc REQUIRED)

# karat_shader(name source flags...) compiles <name>.inc and <name>_nearest_even.inc, C initialiser lists of
# SPIR-V words.
function(karat_shader name source)
  foreach(variant IN ITEMS ${name} ${name}_nearest_even)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${variant}.inc)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${GLSLC} --target-env=vulkan1.2 -O -Werror -mfmt=c -I ${PROJECT_SOURCE_DIR} ${ARGN} ${rounding}
              -MD -MF ${output}.d -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
      DEPENDS ${source}
      DEPFILE ${output}.d
      VERBATIM)
    target_sources(karat_gpu PRIVATE ${output})
    string(APPEND modules "#include \"${variant}.inc\"\n,\n")
    set(rounding -DROUND_TO_NEAREST_EVEN)
  endforeach()
  set(modules "${modules}" PARENT_SCOPE)
endfunction()

karat_library(gpu
  SOURCES admission.cpp command_stream.cpp depth_probe.cpp device.cpp device_bins.cpp
          effect_probe.cpp gpu_lane.cpp gpu_renderer.cpp instance.cpp shaders.cpp staging_copy.cpp submission.cpp
  PUBLIC karat_draw
  PRIVATE karat_cpu Vulkan::Headers ${CMAKE_DL_LIBS})
target_include_directories(karat_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Reading Vulkan's C++ headers takes longer than compiling this folder, so it is done once.
set_target_properties(karat_gpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
karat_simd_sources(staging_copy.cpp)

# In the order of enum Shader.
karat_shader(plain shade.comp)
karat_shader(rich shade.comp -DRICH)
karat_shader(deep shade.comp -DRICH -DDEEP)
karat_shader(filter filter.comp)
karat_shader(effect effect.comp)
karat_shader(mark mark.comp)
karat_shader(list list.comp)
karat_shader(tally tally.comp)
file(CONFIGURE OUTPUT modules.inc CONTENT "${modules}")
