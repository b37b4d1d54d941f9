import { requireField } from "../formula/resolve-names";
import { createQueryError } from "../model-index";
import type { Entity, Field } from "../semantic-model";
import { isNumericTimeFormat } from "../time-encodings";
import type { DefinitionOf } from "./definition";

function getStoredType({ encoding, valueType }: Field): Field["valueType"] {
  if (!encoding) return valueType;
  if (encoding.type === "boolean")
    return encoding.trueValues.some((value) => typeof value === "string") ? "text" : "number";
  if (encoding.type !== "time") return "text";
  return encoding.formats.every((format) => isNumericTimeFormat(format) || format === "year") ? "number" : "text";
}

function applyRole(field: Field, { role, format, isInstant }: DefinitionOf<"column">): Field {
  const { encoding, assumption, unit, additivity, seriesFields, ...stored } = field;
  if (role === "time" || format) {
    if (!format) throw createQueryError(`The date column ${field.name} needs a format.`);
    // No scan has verified the user's format, so the SQL must tolerate values that do not fit it.
    const timeEncoding: Field["encoding"] = { type: "time", formats: [format], isInstant, hasOtherValues: true };
    return { ...stored, role: "time", valueType: "time", encoding: timeEncoding };
  }
  if (role === undefined || (role === "measure" && field.valueType === "number"))
    return { ...field, role: role ?? field.role };
  if (role === "measure") return { ...stored, role, valueType: "number", encoding: { type: "number" } };
  return { ...stored, role, valueType: getStoredType(field) };
}

/** The entity with one field read as the definition says. */
export function applyColumnDefinition(entity: Entity, definition: DefinitionOf<"column">): Entity {
  const inferred = requireField(entity, definition.column);
  const field = applyRole(inferred, definition);
  const { unit, additivity, isDefaultDate } = definition;
  if (unit?.type === "currency" && unit.field) field.unit = { ...unit, field: requireField(entity, unit.field).name };
  else if (unit !== undefined) field.unit = unit ?? undefined;
  field.additivity = additivity ?? field.additivity;
  // The inferred sentence may describe what the user replaced.
  const isRedefined = field.additivity !== inferred.additivity || (unit !== undefined && field.assumption?.isWarning);
  if (isRedefined && !field.encoding) field.assumption = undefined;
  if (isDefaultDate && field.role !== "time") throw createQueryError(`${field.name} is not a date column.`);

  const fields = entity.fields.map((candidate) => (candidate === inferred ? field : candidate));
  const timeFields = fields.filter(({ role }) => role === "time");
  const current = timeFields.find(({ name }) => name === entity.timeField);
  const timeField = isDefaultDate ? field : (current ?? (timeFields.length === 1 ? timeFields[0] : undefined));
  return { ...entity, fields, timeField: timeField?.name };
}
