import * as tar from "tar";
import { packagePath } from "../../src/core/package.js";
import { folderOf } from "../models/store/tiny-t5.js";

export const fixture = (name: string) => packagePath(`test/fixtures/878d2a6/${name}`);

/** Gives the folder in which the archive's own folder now lies. */
export function unpack(name: string, cwd = folderOf()) {
  tar.extract({ file: fixture(`${name}.tgz`), cwd, sync: true });
  return cwd;
}
