import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { SharedThread } from "./shared-thread";

const messages = Array.from({ length: 25 }, (_, turn) => [
  { id: `q${turn}`, role: "user", parts: [{ type: "text", text: `Question ${turn + 1}?` }] },
  { id: `a${turn}`, role: "assistant", parts: [], metadata: { status: "answered" } },
]).flat();

test.each([
  [undefined, 1, 10, ["2", "3"]],
  ["2", 11, 20, ["1", "1", "3", "3"]],
  ["99", 21, 25, ["1", "2"]],
  ["nonsense", 1, 10, ["2", "3"]],
])("page %s of a long shared thread has questions %i to %i", (page, first, last, links) => {
  const html = renderToStaticMarkup(createElement(SharedThread, { messages, page }));
  const questions = html.match(/(?<=Question )\d+/g).map(Number);
  expect([questions[0], questions.at(-1)]).toEqual([first, last]);
  expect(html.match(/(?<=\?page=)\d+/g)).toEqual(links);
});
