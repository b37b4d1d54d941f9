import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitJoinedWords, splitNameWords } from "./name-words";

test.each([
  ["unitsinstock", "units in stock"],
  ["SHIPPEDDATE", "shipped date"],
  ["invoicelineid", "invoice line id"],
  ["isactive", "is active"],
  ["genreid", "genre id"],
  ["total_unitprice", "total unit price"],
])("%s is split into its words", (name, expected) => {
  expect(splitNameWords(name).join(" ")).toBe(expected);
});

test.each(["candidate", "prepaid", "discount", "weekend", "overtime", "total", "country"])("%s stays whole", (word) => {
  expect(splitJoinedWords(word)).toEqual([word]);
});

test("the parts of a word are its letters in order", async () => {
  const words = fc.array(fc.constantFrom("order", "s", "in", "date", "id", "x", "is", "ed", "名"), { maxLength: 20 });
  await fc.assert(
    fc.property(words, (parts) => splitJoinedWords(parts.join("")).join("") === parts.join("")),
    { seed: 1 },
  );
});
