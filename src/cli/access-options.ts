import { type Command, InvalidArgumentError } from "commander";
import { GraphtellError } from "../core/errors.js";
import type { Access } from "../http/access.js";
import { addOptions, setting } from "./options.js";

export interface AccessFlags {
  cors?: string[];
  allowHost?: string[];
}

export function addAccessOptions(command: Command): Command {
  const options = [
    setting("--cors <origins>", "origins whose pages may call the service, with commas").argParser(listOf(origin)),
    setting("--allow-host <names>", "names to answer to when GRAPHTELL_API_KEY is not set").argParser(listOf(hostname)),
  ];
  return addOptions(command, options, "Access:");
}

/** The key has no flag, since anyone on the machine can read a command line. */
export function accessOptions({ cors, allowHost }: AccessFlags): Access {
  const apiKey = process.env.GRAPHTELL_API_KEY?.trim();
  if (apiKey !== undefined && !/^[ -~]+$/.test(apiKey)) {
    const advice = "Give printable ASCII, such as the output of openssl rand -hex 32.";
    throw new GraphtellError("invalid_request", `GRAPHTELL_API_KEY is blank, or cannot go in a header. ${advice}`);
  }
  return { apiKey, origins: cors, hosts: allowHost };
}

const listOf =
  (parse: (item: string) => string) =>
  (text: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...text.split(",").map((item) => parse(item.trim())),
  ];

function origin(text: string): string {
  const url = URL.parse(text);
  if (url && url.href === `${url.origin}/` && !text.includes("*")) return url.origin;
  throw new InvalidArgumentError("Give each origin in full, with no path or wildcard: https://app.example.com.");
}

function hostname(text: string): string {
  const url = /[*/]/.test(text) ? null : URL.parse(`http://${text}`);
  if (url) return url.hostname;
  throw new InvalidArgumentError("Give each name in full, with no scheme or wildcard: graphtell.example.com.");
}
