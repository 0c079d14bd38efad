// The child process that holds the service's engine.
import { createEngine } from "../engine/index.js";
import { hostEngine } from "./engine-host.js";

hostEngine(createEngine);
