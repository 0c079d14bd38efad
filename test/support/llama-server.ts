import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";

const program = process.env.GRAPHTELL_LLAMA_SERVER || "llama-server";

/** Why its tests are skipped, or null if they can run. */
export const noLlamaServer = spawnSync(program, ["--version"]).error
  ? "needs llama-server: install conda-forge's llama.cpp, and put it on PATH or set GRAPHTELL_LLAMA_SERVER"
  : null;

/** A llama-server of this test file's own, on a free loopback port. */
export async function startLlamaServer(model: string, key: string) {
  const settings = [
    ...["--model", model, "--alias", "smol", "--host", "127.0.0.1", "--port", "0", "--ctx-size", "2048"],
    ...["--threads", "1", "--parallel", "1", "--device", "none", "--no-warmup", "--cache-ram", "0"],
    // conda-forge's build has no half-precision instructions, and is three times slower with the defaults.
    ...["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"],
  ];
  const env = { ...process.env, LLAMA_API_KEY: key, OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  const server = spawn(program, settings, { env, stdio: ["ignore", "ignore", "pipe"] });
  const kill = () => server.kill("SIGKILL");
  process.once("exit", kill);
  let log = "";
  const url = await new Promise<string>((resolve, reject) => {
    server.stderr.on("data", (text) => {
      const [, found] = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec((log += text)) ?? [];
      if (found) resolve(found);
    });
    server.on("exit", () => reject(new Error(`llama-server stopped: ${log}`)));
  });
  return { url, stop: async () => void (kill() && (await once(server, "exit"))) };
}
