import type { StoredTable } from "../input/entities/table.js";
import { scalarText } from "../input/formats/scalars.js";
import { Spool } from "../system/spool.js";
import { headsOf } from "./output.js";
import { BYTE_ORDER_MARK, csvRow, type Layout } from "./sheet.js";

/** The user's own table, with each row's text in a last column. Rows that share an id share their text. */
export function tableLayout(table: StoredTable): Layout {
  const { header } = table;
  // Where decimals have commas, a spreadsheet expects semicolons.
  const delimiter = table.delimiter === ";" ? ";" : ",";
  const taken = new Set(header.map((heading) => heading.toLowerCase()));
  let heading = "text";
  for (let number = 2; taken.has(heading); number++) heading = `text_${number}`;
  const cellOf = (cell: unknown) => scalarText(cell ?? "") ?? JSON.stringify(cell);

  return {
    header: BYTE_ORDER_MARK + csvRow([...header, heading], delimiter),
    // The table may have had other columns.
    headerIn: (start) => /^\ufeff[^\r]*[,;]text(_\d+)?\r\n/.exec(start)?.[0],
    async *rows(journal) {
      const texts = new Spool<string>();
      try {
        for await (const { text = "" } of headsOf(journal)) texts.add(text);
        const inOrder = texts[Symbol.iterator]();
        let told = 0;
        for (const { cells, place } of table.rows()) {
          let text = "";
          if (place === told) [text, told] = [inOrder.next().value!, told + 1];
          else if (place !== undefined) text = texts.at(place);
          yield csvRow([...header.map((_, column) => cellOf(cells[column])), text], delimiter);
        }
      } finally {
        texts.close();
      }
    },
  };
}
