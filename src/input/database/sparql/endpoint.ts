import { Parser, type Quad } from "n3";
import { type Dispatcher, interceptors, request } from "undici";
import { z } from "zod";
import { GraphtellError, rootMessageOf } from "../../../core/errors.js";
import { proxyAgent } from "../../../system/proxy.js";
import { checkedKey, quotable } from "../../../system/secrets.js";
import { jsonTerm } from "../../formats/json/rdf-json.js";
import { checkCells, READ_LIMITS } from "../../formats/limits.js";
import { textPieces } from "../../formats/source.js";
import type { Solution } from "../../formats/sparql-groups.js";
import { checkedUrl } from "../common.js";

export interface Results {
  variables: string[];
  solutions: Solution[];
}

const VARIABLES = "GRAPHTELL_SPARQL_USER and GRAPHTELL_SPARQL_PASSWORD, or GRAPHTELL_SPARQL_TOKEN";
const EXAMPLE = "http://localhost:7878/query";
const RETRY = interceptors.retry({
  ...{ methods: ["POST"], statusCodes: [429, 502, 503], errorCodes: ["ECONNRESET", "UND_ERR_SOCKET"] },
  ...{ maxRetries: 3, maxTimeout: 60_000, throwOnError: false },
});
const ResultsJson = z.object({
  head: z.object({ vars: z.array(z.string()) }),
  results: z.object({ bindings: z.array(z.record(z.string(), z.looseObject({}))) }),
});

/** The SPARQL protocol's query operation, which cannot write. */
export class Endpoint {
  /** Its URL without the parameters, which may hold a key. */
  readonly name: string;
  private readonly url: URL;
  private readonly credentials = readCredentials();
  private readonly dispatcher = proxyAgent().compose(RETRY);

  constructor(url: string) {
    this.url = checkedUrl(url, /^https?:$/, EXAMPLE, VARIABLES);
    this.name = this.url.origin + this.url.pathname;
  }

  /** One answer to a SELECT, which the server may have cut at its own limit. */
  async select(query: string): Promise<Results> {
    const text = await this.post(query, "application/sparql-results+json");
    const { head, results } = this.parse(text);
    checkCells(this.name, head.vars.length * results.bindings.length);
    const solutions = results.bindings.map((row) => head.vars.map((name) => row[name] && jsonTerm(row[name])));
    return { variables: head.vars, solutions };
  }

  /** One answer to a CONSTRUCT or a DESCRIBE, which may be cut too. */
  async construct(query: string): Promise<Quad[]> {
    const text = await this.post(query, "text/turtle, application/n-triples;q=0.9");
    try {
      return new Parser().parse(text);
    } catch {
      throw this.failure("sent a graph that is cut short, or is not Turtle. Check the URL, or ask for less.");
    }
  }

  private async post(query: string, accept: string): Promise<string> {
    const { scheme, secret } = this.credentials ?? {};
    let answer: Dispatcher.ResponseData;
    let text = "";
    try {
      answer = await request(this.url, {
        method: "POST",
        headers: {
          ...{ accept, "content-type": "application/x-www-form-urlencoded", "user-agent": "graphtell" },
          ...(secret && { authorization: `${scheme} ${secret}` }),
        },
        body: new URLSearchParams({ query }).toString(),
        dispatcher: this.dispatcher,
      });
      const source = { name: `The answer from ${this.name}`, chunks: () => answer.body };
      for await (const piece of textPieces(source, READ_LIMITS.textBytes)) text += piece;
    } catch (error) {
      if (error instanceof GraphtellError) throw error;
      throw this.failure(`did not answer (${rootMessageOf(error)}). Check the URL, and that the server runs.`);
    }
    const { statusCode, headers } = answer;
    const isPage = String(headers["content-type"]).includes("html");
    if (statusCode >= 300) throw this.refusal(statusCode, isPage ? "" : text);
    if (isPage) throw this.failure(`sent a web page. Give the URL that takes queries, such as ${EXAMPLE}.`);
    // Virtuoso answers 200 with what it had when its time ran out.
    if (headers["x-sql-state"] === "S1TAT") throw this.failure("ran out of time part-way. Ask for less.");
    return text;
  }

  private parse(text: string): z.infer<typeof ResultsJson> {
    try {
      return ResultsJson.parse(JSON.parse(text));
    } catch {
      throw this.failure("sent results that are cut short, or are not SPARQL's JSON. Check the URL, or ask for less.");
    }
  }

  private refusal(status: number, text: string): GraphtellError {
    const said = quotable(text, this.credentials?.secret);
    const what = `answered HTTP ${status}${said && ` (${said})`}.`;
    if (status === 400) return new GraphtellError("invalid_request", `${this.name} ${what} Correct the query.`);
    if (status < 400) return this.failure(`${what} Redirects are not followed, so give the final URL.`);
    if (status === 401 || status === 403) return this.failure(`${what} Check ${VARIABLES}.`);
    if (status === 429 || status >= 500) return this.failure(`${what} Try again later, or ask for less.`);
    return this.failure(`${what} Give the URL that takes queries, such as ${EXAMPLE}.`);
  }

  failure(problem: string): GraphtellError {
    return new GraphtellError("database_unavailable", `${this.name} ${problem}`);
  }
}

function readCredentials(): { scheme: string; secret: string } | undefined {
  const { GRAPHTELL_SPARQL_USER: user, GRAPHTELL_SPARQL_PASSWORD: password = "" } = process.env;
  const token = checkedKey(process.env.GRAPHTELL_SPARQL_TOKEN, "GRAPHTELL_SPARQL_TOKEN");
  if (token) return { scheme: "Bearer", secret: token };
  return user ? { scheme: "Basic", secret: Buffer.from(`${user}:${password}`).toString("base64") } : undefined;
}
