import { readUIMessageStream, simulateReadableStream } from "ai";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyChunk, createEmptyAnswer } from "./apply-chunk";

const rows = { columns: [{ name: "n", type: "INTEGER" }], rows: [[1]], truncated: false, elapsed_ms: 1 };

const textStep = fc
  .array(fc.string())
  .map((deltas) => (id) => [
    { type: "text-start", id },
    ...deltas.map((delta) => ({ type: "text-delta", id, delta })),
    { type: "text-end", id },
  ]);

const toolStep = fc.tuple(fc.string(), fc.integer({ min: 1, max: 3 })).map(
  ([sql, length]) =>
    (toolCallId) =>
      [
        { type: "tool-input-available", toolCallId, toolName: "run_select", input: { sql } },
        { type: "tool-output-available", toolCallId, output: rows },
        { type: "tool-output-available", toolCallId, output: { ...rows, notices: ["A tie."] } },
      ].slice(0, length),
);

function getVisibleFields({ id, metadata, parts }) {
  const drawn = parts.filter((part) => part.type !== "step-start");
  return {
    id,
    metadata,
    parts: drawn.map(({ type, text, input, output, toolCallId, state }) =>
      type === "text" ? { text } : { type, toolCallId, state, input, output },
    ),
  };
}

test("builds the same answer as the AI SDK's own reader", async () => {
  const property = fc.property(fc.array(fc.oneof(textStep, toolStep), { maxLength: 6 }), async (steps) => {
    const chunks = [
      { type: "start", messageId: "m", messageMetadata: { status: "running", model: "google:flash" } },
      ...steps.flatMap((step, index) => [{ type: "start-step" }, ...step(`part-${index}`), { type: "finish-step" }]),
      { type: "finish", messageMetadata: { status: "answered" } },
    ];
    const stream = simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null });
    let expected: unknown;
    for await (const message of readUIMessageStream({ stream })) expected = message;
    expect(getVisibleFields(chunks.reduce(applyChunk, createEmptyAnswer()))).toEqual(getVisibleFields(expected));
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test("preserves the identity of result parts while text is appended", () => {
  const withRows = [
    { type: "tool-input-available", toolCallId: "a", toolName: "run_select", input: { sql: "SELECT 1" } },
    { type: "tool-output-available", toolCallId: "a", output: rows },
    { type: "text-start", id: "t" },
  ].reduce(applyChunk, createEmptyAnswer());
  const grown = applyChunk(withRows, { type: "text-delta", id: "t", delta: "One." });
  expect(grown.parts[0]).toBe(withRows.parts[0]);
  expect(grown.parts[1]).toEqual({ type: "text", text: "One." });
});
