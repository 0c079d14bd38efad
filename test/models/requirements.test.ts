import { expect, test, vi } from "vitest";
import { resolveModel } from "../../src/models/store/index.js";
import { mockHub } from "./store/mock-hub.js";

vi.mock("koffi", async (original) => {
  const load = () => {
    throw new Error("Failed to load shared library: version `GLIBC_2.34' not found");
  };
  return { default: { ...(await original<{ default: object }>()).default, load } };
});

test.each(["base", "hf:acme/tiny"])(
  "a system that is too old is told so before a file of %s is fetched",
  async (name) => {
    const hub = await mockHub();
    const minimum = { linux: /glibc 2\.34/, darwin: /macOS must be 14/, win32: /Visual C\+\+/ }[process.platform];
    await expect(resolveModel(name)).rejects.toMatchObject({
      code: "model_unavailable",
      message: expect.stringMatching(minimum),
    });
    expect(hub.requests.filter((url) => url.includes("/resolve/"))).toEqual([]);
  },
);
