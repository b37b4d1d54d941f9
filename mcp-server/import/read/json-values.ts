import { type ParsedElementInfo, type ParsedTokenInfo, Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { createLimitError } from "@/core/contract/limits";
import { parseLosslessNumber } from "../cells/numbers";
import type { InputFile, ReadContext } from "../raw-table";
import { decodeFile } from "./decode";

export type JsonElement = ParsedElementInfo;

interface JsonListener {
  /** Selectors such as `$.data.*` for the values that `onValue` receives. */
  paths: string[];
  onValue?: (element: JsonElement) => void;
  onToken?: (token: ParsedTokenInfo) => void;
  onNonFiniteNumber?: () => void;
}

/** The parser's time per value grows with the depth. */
const maxNestingDepth = 200;
/** Python writes these in place of a number, although JSON does not allow them. */
const nonFiniteNumber = /([:,[]\s*)(NaN|-?Infinity)/;
const incompleteNonFiniteNumber = /[:,[]\s*-?[NaInfity]*$/;

/** Keeps the digits of a number that a double cannot hold. */
class ExactTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    const value = parseLosslessNumber(digits);
    // The parser passes on whatever this returns.
    return typeof value === "number" ? value : (JSON.rawJSON(digits) as unknown as number);
  }
}

/**
 * Streams a file to `listener`, pausing after each chunk. Any number of top-level values may follow one another, as in
 * JSON Lines.
 */
export async function* streamJson(file: InputFile, listener: JsonListener, context: ReadContext): AsyncGenerator<void> {
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ paths: listener.paths, keepStack: false, separator: "" });
  let [lineNumber, depth, tokenCount] = [1, 0, 0];
  parser.onValue = listener.onValue ?? ((): void => {});
  tokenizer.onToken = (token): void => {
    tokenCount++;
    if (typeof token.value === "string") checkValueLength(token.value.length, false);
    if (isOpeningToken(token) && ++depth > maxNestingDepth) {
      const message = `${file.name} is nested at least ${depth} levels deep on line ${lineNumber}; the limit is ${maxNestingDepth}.`;
      throw new AskliteError("too_large", message);
    }
    if (isClosingToken(token)) depth--;
    parser.write(token);
    listener.onToken?.(token);
  };

  function checkValueLength(length: number, isPartial: boolean): void {
    if (length <= context.limits.importRowChars) return;
    const subject = `A value on line ${lineNumber} of ${file.name}`;
    throw createLimitError(subject, isPartial ? { atLeast: length } : length, "importRowChars", context.limits);
  }

  /** Writes one line at a time, so that an error can name its line. */
  function writeLines(text: string): void {
    for (const line of text.split(/(?<=\n)/)) {
      tokenizer.write(line);
      if (line.endsWith("\n")) lineNumber++;
    }
  }

  function writeText(text: string): void {
    const pieces = /NaN|Infinity/.test(text) ? text.split(nonFiniteNumber) : [text];
    for (let index = 0; index < pieces.length; index += 3) {
      const [before = "", punctuation, word = ""] = pieces.slice(index, index + 3);
      writeLines(before);
      if (!punctuation) return;
      // The punctuation produces a token only outside a string.
      const previousTokenCount = tokenCount;
      writeLines(punctuation);
      if (tokenCount > previousTokenCount) listener.onNonFiniteNumber?.();
      writeLines(tokenCount > previousTokenCount ? "null" : word);
    }
  }

  function runParserStep(step: () => void): void {
    try {
      step();
    } catch (error) {
      if (isAskliteError(error)) throw error;
      const cause = /^Unexpected (?:\w+ \()?"(.+?)"/s.exec(String((error as Error).message))?.[1];
      const problem = cause ? `has an unexpected ${cause} on line ${lineNumber}` : `breaks off on line ${lineNumber}`;
      throw new AskliteError(
        "bad_file",
        `${file.name} is not valid JSON: it ${problem}.`,
        "Correct it there, or export it again.",
      );
    }
  }

  let remainder = "";
  /** The length of the chunks since the last token, which the tokenizer is buffering. */
  let pendingChars = 0;
  for await (const chunk of decodeFile(file, context)) {
    const text = remainder + chunk;
    remainder = incompleteNonFiniteNumber.exec(text.slice(-1_000))?.[0] ?? "";
    const previousTokenCount = tokenCount;
    runParserStep(() => writeText(text.slice(0, text.length - remainder.length)));
    pendingChars = tokenCount === previousTokenCount ? pendingChars + chunk.length : 0;
    checkValueLength(pendingChars, true);
    yield;
  }
  runParserStep(() => {
    writeText(remainder);
    tokenizer.end();
    parser.end();
  });
  yield;
}

export function isOpeningToken({ token }: ParsedTokenInfo): boolean {
  return token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET;
}

export function isClosingToken({ token }: ParsedTokenInfo): boolean {
  return token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET;
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
}
