import type { z } from "zod";
import { describeOversizedInput, formatValidationIssues } from "@/core/contract/error-schema";
import { AskliteError } from "@/core/contract/errors";
import { createLimitError, type LimitName } from "@/core/contract/limits";
import { getSettings } from "@/lib/platform/settings";

const decoder = new TextDecoder();

/** Validates `input`. The error lists the path of each invalid field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: describeOversizedInput });
  if (parsed.success) return parsed.data;
  throw new AskliteError("invalid_request", formatValidationIssues(parsed.error).join("; "));
}

/** A body's chunks. Reading stops at the limit, whatever Content-Length claims. */
export async function* readBody(request: Request, subject: string, limit: LimitName): AsyncGenerator<Uint8Array> {
  const { limits } = getSettings();
  const declaredBytes = Number(request.headers.get("content-length"));
  if (declaredBytes > limits[limit]) throw createLimitError(subject, declaredBytes, limit, limits);

  // Cancelling would close the socket before the error response is sent.
  const body = request.body?.values({ preventCancel: true });
  let bytes = 0;
  try {
    for await (const chunk of body ?? []) {
      bytes += chunk.length;
      if (bytes > limits[limit]) throw createLimitError(subject, { atLeast: bytes }, limit, limits);
      yield chunk;
    }
  } catch (error) {
    const isAborted = request.signal.aborted || (error as NodeJS.ErrnoException).code === "ECONNRESET";
    throw isAborted ? new AskliteError("cancelled", `${subject} was cut off.`) : error;
  }
}

export async function readText(request: Request): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readBody(request, "The request body", "bodyBytes")) chunks.push(chunk);
  return decoder.decode(Buffer.concat(chunks));
}

export async function readJson<Schema extends z.ZodType>(request: Request, schema: Schema): Promise<z.output<Schema>> {
  return parseInput(schema, parseJson(await readText(request)));
}

/** For a route that a plain HTML form posts to as well, as a download's does. */
export async function readJsonOrForm<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
): Promise<z.output<Schema>> {
  const text = await readText(request);
  // Detect JSON from the body, not Content-Type: curl sends JSON as a form by default.
  const isJson = text.trimStart().startsWith("{");
  return parseInput(schema, isJson ? parseJson(text) : Object.fromEntries(new URLSearchParams(text)));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new AskliteError("invalid_request", `The request body is not JSON: ${(error as Error).message}.`);
  }
}
