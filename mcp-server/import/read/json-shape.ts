import { type ParsedTokenInfo, TokenType } from "@streamparser/json";
import type { InputFile, ReadContext } from "../raw-table";
import { isClosingToken, isOpeningToken, streamJson } from "./json-values";

/** A summary of a JSON value. The elements of an array are counted but not described. */
export interface JsonShape {
  type: "object" | "array" | "string" | "number" | "boolean" | "null";
  /** The number of members or elements. */
  size: number;
  /** How many members or elements are objects, and how many are arrays. */
  objectCount: number;
  arrayCount: number;
  /** The shapes of an object's first members. */
  members: Map<string, JsonShape>;
}

/** These bound the memory of the summary. An object with more members is data, not an envelope. */
const maxMembers = 2_000;
const maxShapes = 200_000;
/** This many members of each shallow object are described even after `maxShapes` is reached. */
const minMembers = 10;

const typesByToken: Partial<Record<TokenType, JsonShape["type"]>> = {
  [TokenType.LEFT_BRACE]: "object",
  [TokenType.LEFT_BRACKET]: "array",
  [TokenType.STRING]: "string",
  [TokenType.NUMBER]: "number",
  [TokenType.TRUE]: "boolean",
  [TokenType.FALSE]: "boolean",
  [TokenType.NULL]: "null",
};

/** Returns the number of top-level values in a file, and the shape of the first one. */
export async function readJsonShape(
  file: InputFile,
  context: ReadContext,
): Promise<{ valueCount: number; root: JsonShape }> {
  const document = createShape("array");
  let root: JsonShape | undefined;
  /** The open containers. One that is not described is undefined. */
  const stack: (JsonShape | undefined)[] = [document];
  let key: string | undefined;
  let shapeCount = 0;

  function addValue(parent: JsonShape, type: JsonShape["type"]): JsonShape | undefined {
    parent.size++;
    if (type === "object") parent.objectCount++;
    if (type === "array") parent.arrayCount++;
    if (!root) {
      root = createShape(type);
      return root;
    }
    if (key === undefined || parent.size > maxMembers) return undefined;
    const isRequired = stack.length === 2 || (stack.length <= 4 && parent.size <= minMembers);
    if (++shapeCount > maxShapes && !isRequired) return undefined;
    return parent.members.set(key, createShape(type)).get(key);
  }

  function onToken(token: ParsedTokenInfo): void {
    if (isClosingToken(token)) stack.pop();
    const type = typesByToken[token.token];
    if (!type) return;
    const parent = stack.at(-1);
    if (parent?.type === "object" && key === undefined) {
      key = String(token.value);
      return;
    }
    const shape = parent && addValue(parent, type);
    key = undefined;
    if (isOpeningToken(token)) stack.push(shape);
  }

  // The selector matches nothing, so the parser checks the syntax and retains no value.
  for await (const _ of streamJson(file, { paths: ["$.\0"], onToken }, context));
  return { valueCount: document.size, root: root ?? createShape("null") };
}

function createShape(type: JsonShape["type"]): JsonShape {
  return { type, size: 0, objectCount: 0, arrayCount: 0, members: new Map() };
}
