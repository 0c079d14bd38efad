import { existsSync, readdirSync } from "node:fs";
import { vi } from "vitest";

const DRIVERS = "/usr/share/vulkan/icd.d";

/** Makes `vulkan` mean Mesa's software driver, and says whether that is installed. */
export function useMesa(): boolean {
  const driver = existsSync(DRIVERS) && readdirSync(DRIVERS).find((name) => name.startsWith("lvp_icd"));
  if (!driver) return false;
  vi.stubEnv("VK_DRIVER_FILES", `${DRIVERS}/${driver}`);
  // Unless it is named, ggml passes over a device that is no real GPU.
  vi.stubEnv("GGML_VK_VISIBLE_DEVICES", "0");
  vi.stubEnv("GGML_VK_DISABLE_F16", "1");
  // Mesa 22.3's software driver crashes the process while it fills an empty cache.
  vi.stubEnv("MESA_SHADER_CACHE_DISABLE", "true");
  return true;
}
