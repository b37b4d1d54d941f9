import { expect, test } from "vitest";
import { createBaseModel } from "../base-model";
import { NameCompleter } from "./complete-names";

const createColumn = (name: string, samples: string[] = [], secret = false) => ({
  name,
  type: "TEXT",
  kind: "text",
  samples,
  secret,
});
const tables = [
  {
    name: "sales",
    indexes: [],
    columns: [
      createColumn("unit_price"),
      createColumn("city", ["São Paulo", "O'Fallon"]),
      createColumn("销售金额"),
      createColumn("token", ["sample-secret"], true),
    ],
  },
  { name: "stores", indexes: [], columns: [createColumn("city")] },
];
const completer = new NameCompleter(createBaseModel({ tables, joins: [] }), tables);

test.each([
  ["question", "average unit pr", ["average unit price"]],
  ["question", "revenue in sao", ["revenue in São Paulo"]],
  ["question", "各地区的销售", ["各地区的销售金额"]],
  ["question", "sales by city", []],
  ["question", "where it is samp", []],
  ["formula", "sum(unit_p", ["sum(unit_price"]],
  ["formula", "count(distinct cit", ["count(distinct city", "count(distinct stores.city"]],
  ["formula", "city = 'O", ["city = 'O''Fallon'"]],
])("completes the %s %s", (syntax, text, expected) => {
  const matches = [{ phrase: "samp", table: "sales", column: "token", value: "sampled-secret", match: "partial" }];
  const completions = completer.listCompletions({ text, syntax, table: "sales" }, matches);
  expect(
    completions.map((completion) => text.slice(0, text.length - completion.replacedLength) + completion.text),
  ).toEqual(expected);
});
