import { expect, test } from "vitest";
import { dehyphenatePages } from "./dehyphenate";

test.each([
  ["reim-\nbursement", "", "reimbursement"],
  ["加\n载", "", "加载"],
  ["Self-\nservice", "", "Self-service"],
  ["state-of-the-\nart", "", "state-of-the-art"],
  ["e-\nmail", "by e-mail", "e-mail"],
  ["long-\nterm", "a long lease term", "long-term"],
  ["work-\nflow", "work and flow make a workflow", "workflow"],
])("%j with next page %j becomes %s", (splitWord, nextPage, expected) => {
  expect(dehyphenatePages([splitWord, nextPage])).toEqual([expected, nextPage]);
});
