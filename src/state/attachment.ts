// Chooses the real attachment for a target whose format the device may lack.
import { canMultisample, missingFor, type DeviceFeatures } from "./device.ts";
import { refuse } from "./fields.ts";
import { formatInfo, whyCannotHold, type FormatInfo } from "./formats.ts";
import type { Target } from "./state.ts";

/** What can stand in for a format that the device lacks, smallest first. */
const standIns = [
  "r8unorm",
  "rgba8unorm",
  "r16float",
  "rg16float",
  "rgba16float",
  "r32float",
  "rg32float",
  "rgba32float",
];

/** Where nothing that holds the format is among the features, it is the nearest thing that some feature allows. */
function defaultAttachment(format: FormatInfo, device: DeviceFeatures): FormatInfo {
  if (!missingFor(device, "render", format)) return format;
  const holders = [format, ...standIns.map(formatInfo)].filter(
    (holder) => !whyCannotHold(format, holder) && missingFor(device, "render", holder) !== "never",
  );
  return holders.find((holder) => !missingFor(device, "render", holder)) ?? holders[0];
}

/** The real attachment of a checked target. */
export function chooseAttachment(
  target: Target,
  path: string,
  device: DeviceFeatures,
  sampleCount: number,
): FormatInfo {
  const { format, storedAs } = target;
  const attachment = storedAs ? formatInfo(storedAs) : defaultAttachment(formatInfo(format), device);
  const field = `${path}.${storedAs ? "storedAs" : "format"}`;
  if (missingFor(device, "render", attachment) === "never") refuse(field, `The API cannot render to "${storedAs}".`);
  if (sampleCount > 1 && !canMultisample(device, attachment)) {
    refuse(field, `"${format}" needs an attachment of "${attachment.name}", which the API cannot multisample.`);
  }
  return attachment;
}
