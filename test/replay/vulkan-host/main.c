// A Vulkan host for the tests. It reads draws from its input, and replies to each with the bytes of its targets and
// then of its storage buffers and storage images.

#include "resources.h"

enum { MAX_TARGETS = 8, MAX_ATTRIBUTES = 32, MAX_SETS = 4, MAX_RESOURCES = 64 };

static struct {
  VkExtent2D size;
  uint32_t topology, frontFace, vertexCount, instanceCount, targetCount, attributeCount, resourceCount;
  float blendConstant[4];
} draw;

static Image targets[MAX_TARGETS];
static VkPipelineColorBlendAttachmentState blends[MAX_TARGETS];

// What to reply with. A buffer has only `staging`.
static Image results[MAX_TARGETS + MAX_RESOURCES];
static uint32_t resultCount;

// Every target is also the input attachment of the same index.
static VkRenderPassBeginInfo readTargets(void) {
  VkAttachmentDescription attachments[MAX_TARGETS];
  VkAttachmentReference references[MAX_TARGETS];
  VkImageView views[MAX_TARGETS];
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  uint32_t count = 0;
  for (uint32_t i = 0; i < draw.targetCount; i++) {
    references[i] = (VkAttachmentReference){word() ? count : VK_ATTACHMENT_UNUSED, layout};
    blends[i] = (VkPipelineColorBlendAttachmentState){0};
    if (references[i].attachment == VK_ATTACHMENT_UNUSED) continue;
    receive(&blends[i], sizeof blends[i]);
    targets[i] = readImage(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
    results[resultCount++] = targets[i];
    views[count] = targets[i].view;
    attachments[count++] = (VkAttachmentDescription){
        .format = targets[i].format, .samples = VK_SAMPLE_COUNT_1_BIT, .initialLayout = layout, .finalLayout = layout};
  }
  VkSubpassDescription subpass = {
      .inputAttachmentCount = draw.targetCount, .pInputAttachments = references,
      .colorAttachmentCount = draw.targetCount, .pColorAttachments = references};
  VkRenderPass pass = CREATE(RenderPass, RENDER_PASS, .attachmentCount = count, .pAttachments = attachments,
                             .subpassCount = 1, .pSubpasses = &subpass);
  VkFramebuffer framebuffer =
      CREATE(Framebuffer, FRAMEBUFFER, .renderPass = pass, .attachmentCount = count, .pAttachments = views,
             .width = draw.size.width, .height = draw.size.height, .layers = 1);
  return (VkRenderPassBeginInfo){
      TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = pass, .framebuffer = framebuffer, .renderArea.extent = draw.size};
}

// Each attribute has a buffer of its own.
static VkPipelineVertexInputStateCreateInfo readAttributes(void) {
  static VkVertexInputBindingDescription buffers[MAX_ATTRIBUTES];
  static VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
  for (uint32_t i = 0; i < draw.attributeCount; i++) {
    struct { uint32_t location, format, stride; } attribute;
    receive(&attribute, sizeof attribute);
    buffers[i] = (VkVertexInputBindingDescription){i, attribute.stride};
    attributes[i] = (VkVertexInputAttributeDescription){attribute.location, i, attribute.format};
    Buffer values = readBuffer();
    vkCmdBindVertexBuffers(commands, i, 1, &values.handle, &(VkDeviceSize){0});
  }
  return (VkPipelineVertexInputStateCreateInfo){
      TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
      .vertexBindingDescriptionCount = draw.attributeCount, .pVertexBindingDescriptions = buffers,
      .vertexAttributeDescriptionCount = draw.attributeCount, .pVertexAttributeDescriptions = attributes};
}

static void readDescriptor(VkDescriptorSet set, VkDescriptorSetLayoutBinding binding) {
  VkDescriptorType type = binding.descriptorType;
  VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  Image source = {0};
  int isStorage = type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER) image.sampler = readSampler();
  else if (type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) source = targets[word()];
  else if (type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) source.staging = readBuffer();
  else source = readImage(isStorage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT);
  if (isStorage) results[resultCount++] = source;

  image.imageView = source.view;
  VkDescriptorBufferInfo buffer = {source.staging.handle, 0, VK_WHOLE_SIZE};
  VkWriteDescriptorSet write = {
      TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = binding.binding, .descriptorCount = 1,
      .descriptorType = type, .pImageInfo = &image, .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

// For each set: how many bindings it has, their layout, and what each one holds.
static VkPipelineLayout readResources(void) {
  VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1];
  for (int type = 0; type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; type++)
    sizes[type] = (VkDescriptorPoolSize){type, draw.resourceCount + 1};
  VkDescriptorPool pool = CREATE(DescriptorPool, DESCRIPTOR_POOL, .maxSets = MAX_SETS,
                                 .poolSizeCount = sizeof sizes / sizeof *sizes, .pPoolSizes = sizes);
  VkDescriptorSetLayout layouts[MAX_SETS];
  VkDescriptorSet sets[MAX_SETS];
  for (int set = 0; set < MAX_SETS; set++) {
    VkDescriptorSetLayoutBinding bindings[MAX_RESOURCES];
    uint32_t count = word();
    for (uint32_t i = 0; i < count; i++) {
      struct { uint32_t binding, type, stages; } entry;
      receive(&entry, sizeof entry);
      bindings[i] = (VkDescriptorSetLayoutBinding){entry.binding, entry.type, 1, entry.stages};
    }
    layouts[set] = CREATE(DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, .bindingCount = count, .pBindings = bindings);
    VkDescriptorSetAllocateInfo info = {
        TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool, .descriptorSetCount = 1,
        .pSetLayouts = &layouts[set]};
    CHECK(vkAllocateDescriptorSets(device, &info, &sets[set]));
    for (uint32_t i = 0; i < count; i++) readDescriptor(sets[set], bindings[i]);
  }
  VkPipelineLayout layout = CREATE(PipelineLayout, PIPELINE_LAYOUT, .setLayoutCount = MAX_SETS, .pSetLayouts = layouts);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, MAX_SETS, sets, 0, NULL);
  return layout;
}

static VkPipeline readPipeline(VkRenderPass pass, VkPipelineCache cache) {
  VkPipelineVertexInputStateCreateInfo input = readAttributes();
  VkPipelineLayout layout = readResources();
  VkPipelineShaderStageCreateInfo stages[2];
  stages[0] = readStage(VK_SHADER_STAGE_VERTEX_BIT);
  stages[1] = readStage(VK_SHADER_STAGE_FRAGMENT_BIT);
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = draw.topology};
  VkPipelineViewportStateCreateInfo viewport = {
      TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
      .pViewports = &(VkViewport){0, 0, draw.size.width, draw.size.height, 0, 1},
      .pScissors = &(VkRect2D){.extent = draw.size}};
  VkPipelineRasterizationStateCreateInfo raster = {
      TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .frontFace = draw.frontFace, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples = {
      TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkPipelineColorBlendStateCreateInfo blend = {
      TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = draw.targetCount, .pAttachments = blends};
  memcpy(blend.blendConstants, draw.blendConstant, sizeof draw.blendConstant);
  VkGraphicsPipelineCreateInfo info = {
      TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 2, .pStages = stages, .pVertexInputState = &input,
      .pInputAssemblyState = &assembly, .pViewportState = &viewport, .pRasterizationState = &raster,
      .pMultisampleState = &samples, .pColorBlendState = &blend, .layout = layout, .renderPass = pass};
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, cache, 1, &info, NULL, &pipeline));
  own(vkDestroyPipeline, pipeline);
  return pipeline;
}

static void runDraw(VkPipelineCache cache) {
  receive(&draw, sizeof draw);
  resultCount = 0;
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
  VkRenderPassBeginInfo pass = readTargets();
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, readPipeline(pass.renderPass, cache));
  barrier(NULL);
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdDraw(commands, draw.vertexCount, draw.instanceCount, 0, 0);
  vkCmdEndRenderPass(commands);
  barrier(NULL);
  for (Image *result = results; result < results + resultCount; result++) {
    if (!result->handle) continue;
    vkCmdCopyImageToBuffer(commands, result->handle, VK_IMAGE_LAYOUT_GENERAL, result->staging.handle, 1,
                           &result->region);
  }
  barrier(NULL);
  CHECK(vkEndCommandBuffer(commands));

  VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
  for (uint32_t i = 0; i < resultCount; i++) reply(results[i].staging.data, results[i].staging.size);
  destroyOwned();
}

int main(void) {
  openDevice();
  VkPipelineCache cache;
  CHECK(vkCreatePipelineCache(device, &(VkPipelineCacheCreateInfo){TYPE(PIPELINE_CACHE_CREATE_INFO)}, NULL, &cache));
  for (;;) {
    fflush(stdout);
    runDraw(cache);
  }
}
