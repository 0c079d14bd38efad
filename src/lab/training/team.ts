import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";

/** The processes that train together. */
export interface Team {
  /** On each machine: one for each GPU. Default 1. */
  processes?: number;
  /** Default 1. */
  machines?: number;
  /** This machine's, from 0. Machine 0 keeps the checkpoint and writes the adapter. */
  machineRank?: number;
  /** `HOST:PORT` of machine 0. */
  mainAddress?: string;
}

const ADDRESS = /^\[?(.+?)\]?:(\d{1,5})$/;

export function checkTeam({ machines = 1, machineRank, mainAddress }: Team): void {
  const refusal = (message: string) => new GraphtellError("invalid_request", message);
  if (machines > 1 && (machineRank === undefined || mainAddress === undefined))
    throw refusal(
      `${spelt("machines")} needs ${spelt("machineRank")} and ${spelt("mainAddress")}. Give each machine its rank, from 0.`,
    );
  if ((machineRank ?? 0) >= machines)
    throw refusal(
      `${spelt("machineRank")} counts from 0, so it must be below ${spelt("machines")}, which is ${machines}.`,
    );
  const port = Number(ADDRESS.exec(mainAddress ?? "")?.[2]);
  if (mainAddress !== undefined && !(port > 0 && port < 2 ** 16))
    throw refusal(
      `${spelt("mainAddress")} is not HOST:PORT. Give machine 0's name and a free port, such as node0:29500.`,
    );
}

/**
 * For each of this machine's processes, the variables that Accelerate reads. Its own launcher would set the same, but
 * takes a process that has stopped to save for one that has crashed.
 */
export async function environmentsOf(team: Team): Promise<NodeJS.ProcessEnv[]> {
  const { processes = 1, machines = 1, machineRank = 0 } = team;
  if (processes * machines === 1) return [process.env];
  const [, host, port] = ADDRESS.exec(team.mainAddress ?? `127.0.0.1:${await freePort()}`) ?? [];
  return Array.from({ length: processes }, (_, local) => ({
    // The trainer sets its own threads, and Accelerate warns without this.
    OMP_NUM_THREADS: "1",
    ...process.env,
    MASTER_ADDR: host,
    MASTER_PORT: port,
    WORLD_SIZE: String(processes * machines),
    RANK: String(machineRank * processes + local),
    LOCAL_WORLD_SIZE: String(processes),
    LOCAL_RANK: String(local),
  }));
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
