import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { onTestFinished } from "vitest";
import { tempFile } from "./temp-file.js";

const isInstalled = !spawnSync("redis-server", ["--version"]).error;

/** A redis-server of this test's own, on a socket in a temporary folder, or a skip that says how to get one. */
export async function startRedis(context: { skip(condition: boolean, note: string): void }, ...settings: string[]) {
  context.skip(!isInstalled, "needs redis-server: apt-get install redis-server");
  const socket = tempFile("redis.sock");
  const own = ["--port", "0", "--unixsocket", socket, "--dir", dirname(socket), "--save", "", "--appendonly", "yes"];
  let server;

  async function start() {
    // Only the server is ever killed, so its log need not reach the disk.
    server = spawn("redis-server", [...own, "--appendfsync", "no", ...settings]);
    let log = "";
    await new Promise((resolve, reject) => {
      server.stdout.on("data", (text) => /ready to accept connections/i.test((log += text)) && resolve(undefined));
      server.on("exit", () => reject(new Error(`redis-server stopped: ${log}`)));
    });
  }
  async function kill() {
    if (server.kill("SIGKILL")) await once(server, "exit");
  }

  await start();
  onTestFinished(kill);
  return { url: socket, start, kill };
}
