import { expect, test } from "vitest";
import { parseChineseNumeral } from "./chinese-numerals";

test.each([
  ["十二", 12],
  ["三百五", 350],
  ["两千零五", 2_005],
  ["一亿五千万", 1.5e8],
  ["三万亿", 3e12],
  ["一万两千亿", 1.2e12],
])("%s is %d", (text, expected) => expect(parseChineseNumeral(text)).toBe(expected));
