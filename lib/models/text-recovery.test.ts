import * as fc from "fast-check";
import { expect, test } from "vitest";
import { setUpProviders } from "@/test/provider-fakes";
import { parseTextToolCalls } from "./text-tool-calls";

const { fake, askQuestion } = (await setUpProviders()).plain;
const sql = "SELECT n\nFROM t";
const args = JSON.stringify({ sql });
const call = `{"name": "run_select", "arguments": ${args}}`;
const answer = { text: "It is 7." };

test.each([
  ["bare JSON", call],
  ["an array", `[${call}]`],
  ["a code fence", `\`\`\`json\n${call}\n\`\`\``],
  ["a tag and an invented result", `<tool_call>\n${call}\n</tool_call>\nThe result is 9.`],
  ["a tag with a missing brace", `<tool_call>\n${call.slice(0, -1)}\n</tool_call>`],
  ["an unescaped line break", call.replace("\\n", "\n")],
  ["OpenAI's shape", JSON.stringify({ type: "function", function: { name: "run_select", arguments: args } })],
  ["Llama's JSON", `<|python_tag|>{"name": "run_select", "parameters": ${args}}`],
  ["Llama's tag", `<function=run_select>${args}</function>`],
  ["Mistral's tokens", `[TOOL_CALLS]run_select[ARGS]${args}`],
  ["Qwen's XML", `<tool_call><function=run_select>\n<parameter=sql>\n${sql}\n</parameter>\n</function></tool_call>`],
])("a tool call written as %s is run and not shown", async (_name, text) => {
  fake.setScript({ text: [...text] }, answer);
  expect(await askQuestion()).toMatchObject({ answer: answer.text, results: [{ sql, rows: [[7]] }] });
});

test.each(["<tool_call>", ""])("a call that cannot be parsed is an error, with the tag '%s'", async (tag) => {
  fake.setScript({ text: `${tag}{"name": "run_select", "arguments": {"a", "b")}` });
  expect((await askQuestion()).error.message).toMatch(/tool call that could not be read/);
});

test("a call written in the final response is neither run nor shown", async () => {
  fake.setScript({ sql }, { sql }, { text: call });
  expect((await askQuestion()).answer).toMatch(/^The model ran out of steps/);
});

test.each([
  ["other JSON", 'A value looks like {"name": "Ada", "arguments": {}} or `a <b`.'],
  ["a tool call", `The cell holds ${call}`],
  ["a tool call tag", "The cell holds <tool_call>."],
  ["a closing think tag", "The cell holds </think> alone."],
])("an answer that quotes %s from a cell is unchanged", async (_name, text) => {
  fake.setScript({ sql: `SELECT '${text}' AS cell` }, { text: [...text] });
  expect(await askQuestion()).toMatchObject({ answer: text, usage: { modelCalls: 2 } });
});

test.each([
  ["both tags", "<think>Perhaps 9.</think>\n\n"],
  ["only the closing tag", "Perhaps 9.\n</think>\n\n"],
])("reasoning with %s is removed from the answer and from later requests", async (_name, reasoning) => {
  fake.setScript({ text: [...reasoning], sql }, { text: [...reasoning, answer.text] });
  expect((await askQuestion()).answer).toBe(answer.text);
  expect(JSON.stringify(fake.requests[1])).not.toContain("Perhaps");
});

test("any arguments survive a tagged JSON call", async () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (input) => {
    const text = `<tool_call>${JSON.stringify({ name: "f", arguments: input })}</tool_call>`;
    expect(parseTextToolCalls(text)).toEqual([{ toolName: "f", input: JSON.stringify(input) }]);
  });
  await fc.assert(property, { seed: 1 });
});
