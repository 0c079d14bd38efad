import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { unzipSync } from "fflate";
import { list as listTar } from "tar";

/** The XML files at a path. Names are relative to it, with forward slashes. */
export interface XmlFiles {
  /** The folder that holds the names; empty for an archive. */
  root: string;
  names: string[];
  read(wanted: ReadonlySet<string>): Promise<Map<string, Uint8Array>>;
}

/** macOS adds `._name.xml` files to the archives that it makes. */
const isXml = (name: string): boolean => /\.xml$/i.test(name) && !/(^|\/)\.[^./]/.test(name);
const withSlashes = (path: string): string => path.replaceAll(sep, "/");

export async function openXmlFiles(path: string): Promise<XmlFiles> {
  if ((await stat(path)).isDirectory()) {
    return inFolder(path, (await readdir(path, { recursive: true })).map(withSlashes).filter(isXml));
  }
  if (/\.zip$/i.test(path)) return inZip(await readFile(path));
  if (/\.(tar|tar\.gz|tgz)$/i.test(path)) return inTar(path);
  return inFolder(dirname(path), [basename(path)]);
}

function inFolder(folder: string, names: string[]): XmlFiles {
  const read: XmlFiles["read"] = async (wanted) => {
    const contents = new Map<string, Uint8Array>();
    for (const name of wanted) contents.set(name, await readFile(join(folder, name)));
    return contents;
  };
  return { root: withSlashes(resolve(folder)), names, read };
}

function inZip(zip: Uint8Array): XmlFiles {
  const names: string[] = [];
  unzipSync(zip, {
    filter: ({ name }) => {
      if (isXml(name)) names.push(name);
      return false;
    },
  });
  const read: XmlFiles["read"] = async (wanted) =>
    new Map(Object.entries(unzipSync(zip, { filter: ({ name }) => wanted.has(name) })));
  return { root: "", names, read };
}

async function inTar(file: string): Promise<XmlFiles> {
  const names: string[] = [];
  await listTar({ file, strict: true, onReadEntry: ({ path }) => void names.push(path) });
  const read: XmlFiles["read"] = async (wanted) => {
    const chunks = new Map<string, Buffer[]>([...wanted].map((name) => [name, []]));
    await listTar({
      file,
      strict: true,
      filter: (name) => wanted.has(name),
      onReadEntry: (entry) => void entry.on("data", (chunk) => chunks.get(entry.path)?.push(chunk)),
    });
    return new Map([...chunks].map(([name, parts]) => [name, Buffer.concat(parts)]));
  };
  return { root: "", names: names.filter(isXml), read };
}
