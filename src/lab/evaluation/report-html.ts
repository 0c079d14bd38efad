import { html } from "hono/html";
import { describeBenchmark } from "./benchmark.js";
import { type Markup, tripleCountChart } from "./report-chart.js";
import { reportTables, type Table } from "./report-tables.js";
import type { Report, WorstText } from "./report.js";

const STYLE = html`<style>
  :root {
    color-scheme: light dark;
    font:
      15px/1.5 system-ui,
      sans-serif;
  }
  body {
    max-width: 60rem;
    margin: 2rem auto;
    padding: 0 1rem;
  }
  h1 {
    font-size: 1.5rem;
  }
  h2 {
    font-size: 1.1rem;
    margin: 2rem 0 0.5rem;
  }
  section {
    overflow-x: auto;
  }
  table {
    border-collapse: collapse;
    width: 100%;
  }
  th,
  td {
    border-bottom: 1px solid #8884;
    padding: 0.3rem 0.6rem;
    text-align: left;
    vertical-align: top;
  }
  tbody th {
    font-weight: normal;
    white-space: nowrap;
    width: 30%;
  }
  td {
    overflow-wrap: anywhere;
  }
  .figures :is(td, th + th) {
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }
  .worst {
    table-layout: fixed;
  }
  .worst p {
    margin: 0 0 0.3rem;
  }
  small {
    opacity: 0.7;
  }
  .warning {
    background: #e69f0022;
    border-left: 4px solid #e69f00;
    padding: 0.5rem 0.8rem;
  }
</style>`;

function tableSection({ title, header, rows }: Table): Markup {
  const row = ([name, ...cells]: string[]): Markup =>
    html`<tr>
      <th scope="row">${name}</th>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  return html`<section>
    <h2>${title}</h2>
    <table class="${header ? "figures" : ""}">
      ${
        header &&
        html`<thead>
          <tr>
            ${header.map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>`
      }
      <tbody>
        ${rows.map(row)}
      </tbody>
    </table>
  </section>`;
}

function worstRow({ key, triples, references, text, chrfpp, lost, verified }: WorstText): Markup {
  const remarks = [
    `chrF++ ${chrfpp.toFixed(1)}`,
    verified !== null && (verified ? "verified" : "not verified"),
    lost.length > 0 && `loses ${lost.join(", ")}`,
  ];
  return html`<tr>
    <td>${triples.map((triple) => html`<p>${triple.join(" | ")}</p>`)}<small>${key}</small></td>
    <td>
      <p>${text || html`<em>No text</em>`}</p>
      <small>${remarks.filter(Boolean).join("; ")}</small>
    </td>
    <td>${references.map((reference) => html`<p>${reference}</p>`)}</td>
  </tr>`;
}

/** One page that needs no other file and runs no script. */
export async function reportHtml(report: Report): Promise<string> {
  const title = describeBenchmark(report, report.entries);
  const [scores, ...details] = reportTables(report).map(tableSection);
  const failures = (report.generation?.failures ?? []).map(({ key, message }) => html`<li>${key}: ${message}</li>`);
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        ${STYLE}
      </head>
      <body>
        <h1>${title}</h1>
        ${report.warnings.map(({ message }) => html`<p class="warning">${message}</p>`)} ${scores}
        <ul>
          ${[...report.notes, report.omissions.rule].map((note) => html`<li>${note}</li>`)}
        </ul>
        <h2>Scores by triple count, with 95% intervals</h2>
        ${tripleCountChart(report.byTripleCount)} ${details}
        <h2>The worst texts, by chrF++</h2>
        <table class="worst">
          <thead>
            <tr>
              <th>Triples</th>
              <th>Text</th>
              <th>References</th>
            </tr>
          </thead>
          <tbody>
            ${report.worst.map(worstRow)}
          </tbody>
        </table>
        ${
          failures.length > 0 &&
          html`<h2>Failed entries</h2>
            <ul>
              ${failures}
            </ul>`
        }
      </body>
    </html>`;
  return page.toString();
}
