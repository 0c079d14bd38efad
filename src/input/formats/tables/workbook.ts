import { unzipSync } from "fflate";
import { format, getFormatDateInfo, isDateFormat, isValidFormat } from "numfmt";
import { GraphtellError, messageOf } from "../../../core/errors.js";
import { quote } from "../../../core/parse.js";
import { spelt } from "../../../core/spelling.js";
import type { Draft, ParseOptions } from "../draft.js";
import { checkBytes, checkCells, checkRecords } from "../limits.js";
import { badFile, emptyFile, shortened } from "../source.js";
import { decodeText } from "../text.js";
import { childrenNamed, descendants, parseXml, type XmlElement } from "../xml/parse.js";
import { addRows } from "./index.js";
import type { Row } from "./rows.js";

/** The formats that a workbook refers to by number alone, as far as they change what a value means. */
const BUILT_IN_FORMATS: Record<string, string> = {
  ...{ 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 18: "h:mm", 19: "h:mm:ss", 20: "h:mm" },
  ...{ 14: "yyyy-mm-dd", 15: "yyyy-mm-dd", 16: "d-mmm", 17: "mmm-yy", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm" },
  ...{ 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0" },
  ...Object.fromEntries([27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, "yyyy-mm-dd"])),
};
const DAYS_FROM_1900_TO_1904 = 1462;

/** Reads each visible sheet of an `.xlsx` file as it would be read from CSV. */
export function readWorkbook(bytes: Uint8Array, name: string, draft: Draft, options: ParseOptions): void {
  const book = new Workbook(bytes, name);
  const { sheet: wanted } = options;
  const sheets = book.sheets.filter(({ title, hidden }) => {
    if (wanted !== undefined) return title.toLowerCase() === wanted.toLowerCase();
    if (hidden) draft.skips.add("other_field", name, () => `${name}: the hidden sheet ${quote(title)}`);
    return !hidden;
  });
  if (sheets.length === 0) {
    const titles = shortened(book.sheets.map(({ title }) => title).join(", "), 400);
    throw badFile(name, `there is no sheet ${quote(wanted ?? "")}. Give ${spelt("sheet")} one of: ${titles}.`);
  }
  const filled = sheets
    .map(({ title, path }) => ({ title, rows: book.rowsOf(path) }))
    .filter(({ rows }) => rows.length);
  if (filled.length === 0) throw emptyFile(name);
  const amongOthers = options.amongOthers || filled.length > 1;
  for (const { title, rows } of filled) {
    try {
      addRows(rows, `${name}, sheet ${quote(title)}`, draft, { ...options, amongOthers });
    } catch (error) {
      // A sheet of notes does not spoil the others.
      if (!(error instanceof GraphtellError) || error.code !== "invalid_file") throw error;
      draft.faults.add(error);
    }
  }
}

class Workbook {
  readonly sheets: { title: string; path: string; hidden: boolean }[];
  private readonly parts: Record<string, Uint8Array>;
  private readonly strings: string[] = [];
  /** By a cell's style. */
  private readonly formats: string[];
  private readonly dayOffset: number;
  private cells = 0;

  constructor(
    bytes: Uint8Array,
    private readonly name: string,
  ) {
    this.parts = unzipped(bytes, name);
    const book = this.elements("xl/workbook.xml");
    if (book.length === 0) throw badFile(name, "it is a zip file, and no workbook. Unzip it, or save it as .xlsx.");
    const named = (elements: XmlElement[], tag: string) => elements.filter((element) => element.name === tag);
    const links = this.elements("xl/_rels/workbook.xml.rels").map(({ attributes }) => attributes);
    const targets = new Map(links.map(({ Id, Target = "" }) => [Id, Target.replace(/^(\/xl\/)?/, "xl/")]));
    this.sheets = named(book, "sheet").map(({ attributes }) => ({
      title: attributes.name ?? "",
      path: targets.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]) ?? "",
      hidden: /hidden/i.test(attributes.state ?? ""),
    }));
    const is1904 = named(book, "workbookPr").some(({ attributes }) => /^(1|true)$/.test(attributes.date1904 ?? ""));
    this.dayOffset = is1904 ? DAYS_FROM_1900_TO_1904 : 0;

    const styles = this.elements("xl/styles.xml");
    const own = named(styles, "numFmts").flatMap(({ children }) => children.map(({ attributes }) => attributes));
    const codes = new Map([
      ...Object.entries(BUILT_IN_FORMATS),
      ...own.map((it) => [it.numFmtId, it.formatCode] as const),
    ]);
    const cellStyles = named(styles, "cellXfs")[0]?.children ?? [];
    this.formats = cellStyles.map(({ attributes }) => plainFormat(codes.get(attributes.numFmtId)));
    this.elements("xl/sharedStrings.xml", (element) => element.name === "si" && this.strings.push(textOf(element)) > 0);
  }

  rowsOf(path: string): Row[] {
    const rows = new Map<number, string[]>();
    let line = 0;
    const others = this.elements(path, (element) => {
      if (element.name !== "row") return false;
      line = Number(element.attributes.r ?? line + 1);
      const cells: string[] = [];
      let column = -1;
      for (const cell of childrenNamed(element, "c")) {
        column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1;
        const text = this.cellText(cell).trim();
        if (text) cells[column] = text;
      }
      if (cells.length > 0) checkRecords(this.name, rows.set(line, cells).size);
      checkCells(this.name, (this.cells += cells.length));
      return true;
    });
    for (const { name, attributes } of others) if (name === "mergeCell") this.fillDown(rows, attributes.ref ?? "");
    const width = [...rows.values()].reduce((widest, cells) => Math.max(widest, cells.length), 0);
    checkCells(this.name, width * rows.size);
    return [...rows].map(([line, cells]) => ({
      line,
      cells: Array.from({ length: width }, (_, at) => cells[at] ?? ""),
    }));
  }

  /** A cell that is merged over several rows belongs to each of them. */
  private fillDown(rows: Map<number, string[]>, range: string): void {
    const [top, bottom = top] = range.split(":").map(placeOf);
    const text = rows.get(top!.line)?.[top!.column];
    for (let line = top!.line + 1; text && line <= bottom!.line && rows.has(line); line++) {
      rows.get(line)![top!.column] = text;
      checkCells(this.name, ++this.cells);
    }
  }

  private cellText(cell: XmlElement): string {
    const { t: type = "n", s: style } = cell.attributes;
    if (type === "inlineStr") return childrenNamed(cell, "is").map(textOf).join("");
    const value = childrenNamed(cell, "v")[0]?.text ?? "";
    // A program that writes formulas may not have worked them out.
    if (value === "") return type === "n" && childrenNamed(cell, "f").length > 0 ? "#VALUE!" : "";
    if (type === "s") return this.strings[Number(value)] ?? "";
    if (type === "b") return String(value === "1");
    if (type !== "n") return value.replace(/(?<=^[\d-]{10})T00:00:00(\.0+)?Z?$/, "");
    const pattern = this.formats[Number(style ?? 0)];
    if (!pattern) return /^-?\d+$/.test(value) ? value : String(Number(Number(value).toPrecision(15)));
    const offset = pattern.includes("mmmm") || pattern.startsWith("yyyy") ? this.dayOffset : 0;
    return format(pattern, Number(value) + offset, { nbsp: false }).replace(/\s+/g, " ");
  }

  /** A part's elements, less those that `take` takes as they are read. */
  private elements(path: string, take?: (element: XmlElement) => boolean): XmlElement[] {
    const [bytes, place] = [this.parts[path], `${this.name} (${path})`];
    return bytes ? descendants(parseXml(decodeText(bytes, place), place, () => true, take)) : [];
  }
}

function unzipped(bytes: Uint8Array, name: string): Record<string, Uint8Array> {
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter(part) {
        const isRead = /^xl\/(_rels\/|worksheets\/)?[^/]+\.(xml|rels)$/.test(part.name);
        if (isRead) checkBytes(`${name}, unzipped,`, (size += part.originalSize));
        return isRead;
      },
    });
  } catch (error) {
    if (error instanceof GraphtellError) throw error;
    throw badFile(
      name,
      `it does not open as a workbook (${messageOf(error)}). Save it again as .xlsx, with no password.`,
    );
  }
}

/**
 * A number keeps its currency, unit, zeros and percent sign. A date is put in a form that cannot be misread, with the
 * parts that it shows. Empty for a number that is shown as it is.
 */
function plainFormat(code = ""): string {
  if (/^(general|@|)$|E[+-]|\?\/\?/i.test(code) || code.length > 255 || !isValidFormat(code)) return "";
  // Accountants show a loss in brackets or in red, and nothing as a dash.
  if (!isDateFormat(code)) {
    const unpadded = code.replace(/("[^"]*"|\\.)|[_*]./g, "$1");
    return /[<>=]/.test(code) ? unpadded : /^(?:"[^"]*"|\\.|[^;])*/.exec(unpadded)![0];
  }
  const { year, month, day, hours, seconds } = getFormatDateInfo(code);
  if (!year && !day && (hours || seconds || !month)) return code;
  const date = year && day ? "yyyy-mm-dd" : [month && "mmmm", day && "d", year && "yyyy"].filter(Boolean).join(" ");
  return hours ? `${date} hh:mm${seconds ? ":ss" : ""}` : date;
}

/** The text of a string and of its runs, without its phonetic guide. */
const textOf = (string: XmlElement): string =>
  [string, ...childrenNamed(string, "r")]
    .flatMap((run) => childrenNamed(run, "t").map(({ text }) => text))
    .join("")
    .replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");

/** `B7` is column 1 of line 7. */
function placeOf(reference: string): { column: number; line: number } {
  const [, letters = "A", line = "0"] = /^([A-Z]{1,3})(\d+)$/.exec(reference) ?? [];
  const number = [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
  return { column: number - 1, line: Number(line) };
}
