// The process that holds an engine for a service, a worker or an MCP server.
import { hostEngine } from "./host.js";
import { createEngine } from "./index.js";

hostEngine(createEngine);
