import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { createLanguageExtension } from "./sql-language";

const tables = [
  { name: "orders", columns: ["orderedat"] },
  { schema: "billing", name: "Invoices", columns: ["invoiceid"] },
];

/** The insertions whose label starts with the last word of `doc`, highest boost first. */
function listCompletions(doc: string) {
  const state = EditorState.create({ doc, extensions: createLanguageExtension({ dialect: "postgres", tables }) });
  const context = new CompletionContext(state, doc.length, false);
  return state
    .languageDataAt("autocomplete", doc.length)
    .flatMap((source) => source(context)?.options ?? [])
    .filter(({ label }) => label.toLowerCase().startsWith(/\w*$/.exec(doc)[0]))
    .sort((first, second) => second.boost - first.boost)
    .map(({ label, apply = label }) => apply);
}

test.each([
  ["select * from ord", "orders"],
  ["select * from orders o join inv", 'billing."Invoices"'],
  ["select * from orders o, inv", 'billing."Invoices"'],
  ["select * from billing.inv", '"Invoices"'],
])("%s offers only the table %s", (doc, expected) => {
  expect(listCompletions(doc)).toEqual([expected]);
});

test.each([
  ["select extract(year from ordere", "orderedat"],
  ["select * from orders order by 1, inv", "invoiceid"],
  ["select dat", "DATE_TRUNC"],
  ["select * from orders where 1 = 1 gr", "GROUP"],
])("%s offers %s first", (doc, expected) => {
  expect(listCompletions(doc)[0]).toBe(expected);
});
