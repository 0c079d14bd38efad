import { unloadable } from "./requirements.js";

/** Throws unless a model could run here. Loading the libraries is a surer test than comparing versions. */
export async function checkSystem(): Promise<void> {
  const { loadGgml } = await import("./libraries.js").catch((cause) => Promise.reject(unloadable("koffi", cause)));
  await loadGgml("off");
}
