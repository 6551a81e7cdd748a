find_package(VulkanHeaders REQUIRED CONFIG)
find_program(GLSLC glslc REQUIRED)

# karat_shader(name source flags...) compiles to <name>.inc, a C initialiser list of SPIR-V words.
function(karat_shader name source)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${GLSLC} --target-env=vulkan1.2 -O -Werror -mfmt=c -I ${PROJECT_SOURCE_DIR} ${ARGN} -MD -MF ${output}.d
            -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    DEPENDS ${source}
    DEPFILE ${output}.d
    VERBATIM)
  target_sources(karat_gpu PRIVATE ${output})
endfunction()

karat_library(gpu
  SOURCES admission.cpp batch.cpp device.cpp gpu_lane.cpp gpu_renderer.cpp instance.cpp shaders.cpp
  PUBLIC karat_draw
  PRIVATE karat_cpu Vulkan::Headers ${CMAKE_DL_LIBS})
target_include_directories(karat_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Reading Vulkan's C++ headers takes longer than compiling this folder, so it is done once.
set_target_properties(karat_gpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

karat_shader(shade shade.comp)
karat_shader(shade_nearest_even shade.comp -DROUND_TO_NEAREST_EVEN)
