import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

/** A folder imports only from lower layers, never from its own. */
const layers = [
  ["core"],
  ["formats", "graph", "text", "templates", "store", "backends"],
  ["reading", "verify", "bdmg", "mrg", "corpora", "scoring"],
  ["engine", "training"],
  ["http", "mcp", "jobs", "evaluation"],
  ["cli"],
];

const layering = layers.flatMap((layer, level) =>
  layer.map((folder) => {
    const barred = layers.slice(level).flatMap((peers) => peers.filter((peer) => peer !== folder));
    const regex = `^(\\.\\./)+(${[...barred, "index\\.js", "main\\.js"].join("|")})(/|$)`;
    return {
      files: [`src/${folder}/**`],
      rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message: "Import from a lower layer." }] }] },
    };
  }),
);

export default ts.config(
  { ignores: ["dist", ".venv"] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["playground/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/**"], rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
  layering,
);
