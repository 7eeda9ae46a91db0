// The JSON Schemas of a document and of a plot's overrides, which say what fields a part has.

import { get } from "../shell/api.js";

/** @import { Part } from "../types.js" */

/**
 * @typedef {object} Schema
 * @property {string | string[]} [type]
 * @property {string} [$ref]
 * @property {Record<string, Schema>} [$defs]
 * @property {Schema[]} [anyOf]
 * @property {string[]} [enum]
 * @property {string} [const]
 * @property {unknown} [default]
 * @property {string} [description]
 * @property {string} [pattern]
 * @property {number} [minimum]
 * @property {string[]} [required]
 * @property {Schema} [items]
 * @property {Schema[]} [prefixItems]
 * @property {Record<string, Schema>} [properties]
 * @property {Record<string, Schema>} [patternProperties]
 * @property {Schema | boolean} [additionalProperties]
 */

/** @type {{ document: Schema, plot: Schema, mark: Schema, choices: Record<string, string[]> }} */
export let schemas = { document: {}, plot: {}, mark: {}, choices: {} };

export async function loadSchemas() {
  if (!schemas.document.$defs) schemas = await get("schemas");
}

const definitions = () => ({ ...schemas.mark.$defs, ...schemas.document.$defs });
const nodeSchemas = () =>
  Object.values(definitions()).filter(({ properties }) => properties?.anchor);

/** Those that need nothing but their kind. */
export const leafKinds = () =>
  nodeSchemas().flatMap(({ properties, required = [] }) =>
    required.length > 2 ? [] : (properties?.kind.const ?? []),
  );

/**
 * What a value may be, besides null.
 * @param {Schema} schema
 * @returns {Schema[]}
 */
export function formsOf(schema) {
  if (schema.$ref) return formsOf(definitions()[schema.$ref.split("/").at(-1) ?? ""] ?? {});
  return schema.anyOf?.flatMap(formsOf) ?? (schema.type === "null" ? [] : [schema]);
}

/** @param {Part} part @returns {Record<string, Schema>} */
export function fieldsOf({ role, kind, fields, shape }) {
  if (fields) {
    const box = nodeSchemas().find(({ properties }) => properties?.kind.const === "box");
    const { properties = {} } = (shape && box) || (role === "figure" ? schemas.plot : schemas.mark);
    return Object.fromEntries(
      fields.flatMap((name) => (properties[name] ? [[name, properties[name]]] : [])),
    );
  }
  /** @type {Record<string, Schema | undefined>} */
  const byRole = {
    figure: schemas.document,
    arrow: definitions().Edge,
    overlay: definitions().Overlay,
  };
  const own = nodeSchemas().find(({ properties: { kind: kinds } = {} }) =>
    (kinds.enum ?? [kinds.const]).includes(kind),
  );
  return (byRole[role] ?? own)?.properties ?? {};
}
