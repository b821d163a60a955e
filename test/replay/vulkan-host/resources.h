// Reads buffers, images, samplers and shaders from the input. vulkan-request.ts writes them.

#include "device.h"

typedef struct { VkBuffer handle; void *data; uint32_t size; } Buffer;

// `staging` and `region` are those of the last level.
typedef struct { VkImage handle; VkImageView view; VkFormat format; Buffer staging; VkBufferImageCopy region; } Image;

static Buffer readBuffer(void) {
  Buffer buffer = {.size = word()};
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                             VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  buffer.handle = CREATE(Buffer, BUFFER, .size = buffer.size, .usage = usage);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  CHECK(vkBindBufferMemory(device, buffer.handle, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.data));
  receive(buffer.data, buffer.size);
  return buffer;
}

// Makes all that came before visible to all that follows, the host included.
static void barrier(const VkImageMemoryBarrier *image) {
  VkMemoryBarrier memory = {
      TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, image != NULL, image);
}

static uint32_t shrink(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

// Images stay in the general layout, which an attachment that is also an input needs.
static Image readImage(VkImageUsageFlags usage) {
  struct { VkFormat format; VkImageViewType view; VkImageType type; VkExtent3D size; uint32_t layers, levels; } shape;
  receive(&shape, sizeof shape);
  int isCube = shape.view == VK_IMAGE_VIEW_TYPE_CUBE || shape.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  Image image = {.format = shape.format};
  image.handle = CREATE(Image, IMAGE, .flags = isCube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                        .imageType = shape.type, .format = shape.format, .extent = shape.size,
                        .mipLevels = shape.levels, .arrayLayers = shape.layers, .samples = VK_SAMPLE_COUNT_1_BIT,
                        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image.handle, &needs);
  CHECK(vkBindImageMemory(device, image.handle, allocate(needs, 0), 0));

  int isDepth = shape.format >= VK_FORMAT_D16_UNORM;
  VkImageAspectFlags aspect = isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  VkImageSubresourceRange whole = {aspect, 0, shape.levels, 0, shape.layers};
  image.view = CREATE(ImageView, IMAGE_VIEW, .image = image.handle, .viewType = shape.view, .format = shape.format,
                      .subresourceRange = whole);
  barrier(&(VkImageMemoryBarrier){
      TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .image = image.handle, .subresourceRange = whole});

  for (uint32_t level = 0; level < shape.levels; level++) {
    VkExtent3D size = {
        shrink(shape.size.width, level), shrink(shape.size.height, level), shrink(shape.size.depth, level)};
    image.staging = readBuffer();
    image.region = (VkBufferImageCopy){.imageSubresource = {aspect, level, 0, shape.layers}, .imageExtent = size};
    vkCmdCopyBufferToImage(commands, image.staging.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &image.region);
  }
  return image;
}

static VkSampler readSampler(void) {
  struct { uint32_t mag, min, mipmap, u, v, w, compares, compare; } s;
  receive(&s, sizeof s);
  return CREATE(Sampler, SAMPLER, .magFilter = s.mag, .minFilter = s.min, .mipmapMode = s.mipmap, .addressModeU = s.u,
                .addressModeV = s.v, .addressModeW = s.w, .compareEnable = s.compares, .compareOp = s.compare,
                .maxLod = VK_LOD_CLAMP_NONE);
}

static VkPipelineShaderStageCreateInfo readStage(VkShaderStageFlagBits stage) {
  Buffer code = readBuffer();
  VkShaderModule module = CREATE(ShaderModule, SHADER_MODULE, .codeSize = code.size, .pCode = code.data);
  return (VkPipelineShaderStageCreateInfo){
      TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .module = module, .pName = "main"};
}
