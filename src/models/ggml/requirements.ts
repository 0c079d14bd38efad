import { GraphtellError, messageOf } from "../../core/errors.js";

/** What the prebuilt libraries were linked against. */
const MINIMUM: Partial<Record<NodeJS.Platform, string>> = {
  linux: "Linux needs glibc 2.34 or later, as in Ubuntu 22.04, Debian 12 and RHEL 9; Alpine has none.",
  darwin: "macOS must be 14 or later.",
  win32: "Windows needs the Microsoft Visual C++ Redistributable, for 2015 to 2022 or later.",
};

export function unloadable(what: string, cause: unknown): GraphtellError {
  const minimum = MINIMUM[process.platform] ?? "graphtell runs on Linux, macOS and Windows.";
  const message = `The native libraries in ${what} did not load: ${messageOf(cause).split("\n")[0]}. ${minimum} If this system has that, reinstall with optional dependencies.`;
  return new GraphtellError("model_unavailable", message, { cause });
}
