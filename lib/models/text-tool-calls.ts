import { z } from "zod";

export interface TextToolCall {
  toolName: string;
  /** JSON text. */
  input: string;
}

/** The markup that chat templates put before a tool call. */
export const toolCallTagPattern = /<tool_call>|<function=|<\|python_tag\|>|<\|tool_call\|>|\[TOOL_CALLS\]/;

const namedCallSchema = z
  .object({ name: z.string(), arguments: z.unknown().optional(), parameters: z.unknown().optional() })
  .refine((call) => (call.arguments ?? call.parameters) !== undefined);
const callSchema = z.union([
  namedCallSchema,
  z.object({ function: namedCallSchema }).transform((call) => call.function),
]);

/** Returns the tool calls in `text`, in the JSON or XML forms that open models are trained on. */
export function parseTextToolCalls(text: string): TextToolCall[] {
  const jsonCalls = listJsonObjects(text).flatMap(({ value, precedingText }) => {
    const toolName = /(?:<function=|\[TOOL_CALLS\])([\w-]+)(?:>|\[ARGS\])\s*$/.exec(precedingText)?.[1];
    if (toolName) return { toolName, input: JSON.stringify(value) };
    const { data } = callSchema.safeParse(value);
    if (!data) return [];
    const input = data.arguments ?? data.parameters;
    return { toolName: data.name, input: typeof input === "string" ? input : JSON.stringify(input) };
  });
  return jsonCalls.length > 0 ? jsonCalls : parseXmlCalls(text);
}

function parseXmlCalls(text: string): TextToolCall[] {
  return [...text.matchAll(/<function=([\w-]+)>\s*((?:<parameter=.*?)?)<\/function>/gs)].map(
    ([, toolName = "", body = ""]) => {
      const entries = [...body.matchAll(/<parameter=([\w-]+)>(.*?)<\/parameter>/gs)].map(([, name, value = ""]) => [
        name,
        parseJson(value) ?? value.trim(),
      ]);
      return { toolName, input: JSON.stringify(Object.fromEntries(entries)) };
    },
  );
}

/** Returns each outermost JSON object in `text`, with the text between it and the previous one. */
function listJsonObjects(text: string): { value: unknown; precedingText: string }[] {
  const objects = [];
  const tokenPattern = /"(?:[^"\\]|\\.)*"|[{}]|<\/tool_call>/gs;
  let previousEnd = 0;
  for (let start = text.indexOf("{"); start >= 0; start = text.indexOf("{", previousEnd)) {
    tokenPattern.lastIndex = start;
    let depth = 0;
    let json = "";
    do {
      const tokenStart = tokenPattern.lastIndex;
      const token = tokenPattern.exec(text);
      if (!token) return objects;
      // A small model may end a call with its closing tag and too few braces.
      const tokenText = token[0] === "</tool_call>" ? "}".repeat(depth) : token[0];
      depth += tokenText.startsWith("}") ? -tokenText.length : Number(tokenText === "{");
      // Models write multi-line SQL into a string without escaping the line breaks.
      json +=
        text.slice(tokenStart, token.index) +
        tokenText.replace(/[\n\r\t]/g, (character) => JSON.stringify(character).slice(1, -1));
    } while (depth > 0);
    const value = parseJson(json);
    if (value) objects.push({ value, precedingText: text.slice(previousEnd, start) });
    previousEnd = tokenPattern.lastIndex;
  }
  return objects;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
