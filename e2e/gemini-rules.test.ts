import { expect, test } from "vitest";
import { createThoughtSignature, findValidationErrors } from "./gemini-rules";

const question = { role: "user", parts: [{ text: "Hello" }] };
const createFunctionCall = (thoughtSignature?: string) => ({
  role: "model",
  parts: [{ functionCall: { name: "f" }, thoughtSignature }],
});
const response = { role: "user", parts: [{ functionResponse: { name: "f", response: {} } }] };
const tools = [{ functionDeclarations: [{ name: "f", parametersJsonSchema: { type: "string" } }] }];

test.each([
  ["a missing signature", { contents: [question, createFunctionCall(), response] }, /thought_signature/],
  [
    "another model's signature",
    { contents: [question, createFunctionCall(createThoughtSignature("other")), response] },
    /thought_signature/,
  ],
  [
    "a call with no response",
    { contents: [question, createFunctionCall(createThoughtSignature("m")), question] },
    /do not match/,
  ],
  ["parameters that are no object", { contents: [question], tools }, /must be an object/],
])("the fake Gemini server refuses %s", (_name, request, expectedError) => {
  expect([...findValidationErrors(request, "m")][0]).toMatch(expectedError);
});
