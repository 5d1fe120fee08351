#include "world.hlsli"

struct Nothing { uint unused; };
RWStructuredBuffer<float> ends;

#if VULKAN_MODEL
[[vk::ext_capability(/* VulkanMemoryModel */ 5345), vk::ext_extension("SPV_KHR_vulkan_memory_model")]]
#endif
[shader("intersection")]
void shells() {
    Nothing nothing = { 0 };
    ends[0] = RayTCurrent();
    ReportHit(9.5, 0, nothing);
    ends[1] = RayTCurrent();
    ReportHit(9.75, 0, nothing);
    ends[2] = RayTCurrent();
    ReportHit(9.25, 0, nothing);
    ends[3] = RayTCurrent();
}

[shader("raygeneration")]
void start() {
    Nothing nothing = { 0 };
    TraceRay(world, RAY_FLAG_NONE, 0xff, 0, 0, 0, falling(0.5), nothing);
}
