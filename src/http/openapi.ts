// Not @hono/zod-openapi, whose routes parse a body in this process and by JSON.parse: a large one would hold up every
// request, and 1.50 would lose its zero.
import { z } from "zod";
import { packageInfo } from "../system/package-info.js";
import { isPublic } from "./access.js";
import { COMPONENTS } from "./components.js";
import { type Content, type Operation, OPERATIONS, STATUS_MEANINGS } from "./operations.js";

const uri = (name: string) => `#/components/schemas/${name}`;
const contentOf = (contents: Content[]) =>
  Object.fromEntries(
    contents.map(([type, name, example]) => [
      type,
      { schema: name ? { $ref: uri(name) } : { type: "string" }, example },
    ]),
  );

/** As input, a result's schema stays open to the fields of later versions. */
const CONVERSION = {
  io: "input",
  override({ jsonSchema }) {
    if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  },
} satisfies z.core.ToJSONSchemaParams;

/** OpenAPI 3.1, whose schemas are plain JSON Schema. */
export function openApiDocument(hasKey: boolean): object {
  const { name, version, description } = packageInfo();
  const paths: Record<string, Record<string, object>> = {};
  for (const [route, operation] of Object.entries(OPERATIONS)) {
    const [method, path] = route.split(" ") as [string, string];
    (paths[path] ??= {})[method.toLowerCase()] = described(operation, hasKey && !isPublic(path));
  }
  return {
    openapi: "3.1.0",
    info: { title: name, version, description },
    paths,
    components: {
      schemas: schemas(),
      ...(hasKey && { securitySchemes: { key: { type: "http", scheme: "bearer" } } }),
    },
  };
}

function schemas(): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(COMPONENTS)) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { ...CONVERSION, uri });
  for (const schema of Object.values(schemas)) {
    delete schema.$id;
    delete schema.$schema;
  }
  return schemas;
}

function described(
  { id, summary, description, parameters, body, reply, errors }: Operation,
  needsKey: boolean,
): object {
  const failures = [...errors, needsKey ? 401 : 403].map((status) => [
    status,
    { description: STATUS_MEANINGS[status], content: contentOf([["application/json", "Failure"]]) },
  ]);
  return {
    operationId: id,
    summary,
    description,
    parameters: Object.entries(parameters ?? {}).flatMap(([place, schema]) => parametersOf(place, schema)),
    requestBody: body && { required: true, content: contentOf(body) },
    responses: {
      [reply.status ?? 200]: { description: reply.description, content: contentOf(reply.content) },
      ...Object.fromEntries(failures),
    },
    security: needsKey ? [{ key: [] }] : undefined,
  };
}

function parametersOf(place: string, shape: z.ZodObject): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(shape, CONVERSION);
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(
    ([name, { description, ...schema }]) => ({
      name,
      in: place,
      description,
      required: required.includes(name),
      // The viewer would fill in an object with made-up keys, and send it.
      schema:
        schema.type === "object"
          ? { type: "string", contentMediaType: "application/json", contentSchema: schema }
          : schema,
    }),
  );
}
