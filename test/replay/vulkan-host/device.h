// The Vulkan device, the standard streams, and objects that last for one draw.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) check(call, #call)

static VkPhysicalDevice gpu;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;

static void check(VkResult result, const char *call) {
  if (result >= 0) return;
  fprintf(stderr, "%s gave %d\n", call, result);
  exit(1);
}

// The host ends when its input does.
static void receive(void *data, size_t size) {
  if (fread(data, 1, size, stdin) != size) exit(0);
}

static uint32_t word(void) {
  uint32_t value;
  receive(&value, sizeof value);
  return value;
}

// A reply is its size and then its bytes.
static void reply(const void *data, uint32_t size) {
  fwrite(&size, sizeof size, 1, stdout);
  fwrite(data, 1, size, stdout);
}

// Every vkDestroy function takes the same arguments, but for the handle's type.
typedef void (*Destroy)(VkDevice, void *, const VkAllocationCallbacks *);
static struct { Destroy destroy; void *handle; } owned[4096];
static int ownedCount;

static void own(void *destroy, void *handle) {
  owned[ownedCount].destroy = (Destroy)destroy;
  owned[ownedCount++].handle = handle;
}

static void destroyOwned(void) {
  while (ownedCount > 0) {
    ownedCount--;
    owned[ownedCount].destroy(device, owned[ownedCount].handle, NULL);
  }
}

// Makes a Vk<Kind> from the fields of its create info. It lasts until the draw is over.
#define CREATE(Kind, KIND, ...)                                       \
  ({                                                                  \
    Vk##Kind created;                                                 \
    Vk##Kind##CreateInfo info = {TYPE(KIND##_CREATE_INFO), __VA_ARGS__}; \
    CHECK(vkCreate##Kind(device, &info, NULL, &created));             \
    own(vkDestroy##Kind, created);                                    \
    created;                                                          \
  })

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(gpu, &kinds);
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & flags) != flags) kind++;
  VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = kind};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &info, NULL, &memory));
  own(vkFreeMemory, memory);
  return memory;
}

static int hasExtension(const char *name) {
  static VkExtensionProperties extensions[1024];
  uint32_t count = 1024;
  CHECK(vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, extensions));
  while (count-- > 0)
    if (strcmp(extensions[count].extensionName, name) == 0) return 1;
  return 0;
}

static uint32_t graphicsFamily(void) {
  VkQueueFamilyProperties families[16];
  uint32_t count = 16, family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
  while (!(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) family++;
  return family;
}

// Replies with three optional features, and then what each format can do.
static void describeDevice(const VkPhysicalDeviceFeatures *features, VkBool32 hasHalves) {
  uint32_t words[3 + VK_FORMAT_D32_SFLOAT + 1] = {features->dualSrcBlend, features->shaderClipDistance, hasHalves};
  for (int format = 1; format <= VK_FORMAT_D32_SFLOAT; format++) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(gpu, format, &properties);
    words[3 + format] = properties.optimalTilingFeatures;
  }
  reply(words, sizeof words);
}

// Opens the driver's first device as Vulkan 1.1, with every feature that it has.
static void openDevice(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo instanceInfo = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&instanceInfo, NULL, &instance));
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &gpu));
  check(count ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, "Looking for a device");

  const char *halfExtension = VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME;
  int extensionCount = hasExtension(halfExtension);
  VkPhysicalDeviceShaderFloat16Int8Features halves = {TYPE(PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES)};
  VkPhysicalDevice16BitStorageFeatures storage = {
      TYPE(PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES), .pNext = extensionCount ? &halves : NULL};
  VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &storage};
  vkGetPhysicalDeviceFeatures2(gpu, &features);
  // The shaders must keep their own accesses in bounds.
  features.features.robustBufferAccess = VK_FALSE;

  uint32_t family = graphicsFamily();
  VkDeviceQueueCreateInfo queueInfo = {
      TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo deviceInfo = {
      TYPE(DEVICE_CREATE_INFO), .pNext = &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queueInfo,
      .enabledExtensionCount = extensionCount, .ppEnabledExtensionNames = &halfExtension};
  CHECK(vkCreateDevice(gpu, &deviceInfo, NULL, &device));
  vkGetDeviceQueue(device, family, 0, &queue);

  VkCommandPoolCreateInfo poolInfo = {
      TYPE(COMMAND_POOL_CREATE_INFO), .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = family};
  VkCommandBufferAllocateInfo commandsInfo = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &poolInfo, NULL, &commandsInfo.commandPool));
  CHECK(vkAllocateCommandBuffers(device, &commandsInfo, &commands));
  describeDevice(&features.features, halves.shaderFloat16);
}
