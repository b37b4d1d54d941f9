// The request validation for which the real Gemini API returns 400.

export interface GeminiPart {
  text?: string;
  functionCall?: { name: string; args?: object };
  functionResponse?: { name: string; response: { content?: unknown } };
  thoughtSignature?: string;
}

export interface GeminiRequest {
  systemInstruction?: { parts: GeminiPart[] };
  contents: { role: string; parts: GeminiPart[] }[];
  tools?: { functionDeclarations: { name: string; parametersJsonSchema?: { type?: string } }[] }[];
  generationConfig?: { thinkingConfig?: { thinkingLevel?: string; includeThoughts?: boolean } };
  toolConfig?: { functionCallingConfig?: { mode: string } };
}

/** Only the model that made a call can read its signature. */
export function createThoughtSignature(model: string): string {
  return Buffer.from(`thoughts of ${model}`).toString("base64");
}

export function* findValidationErrors(
  { contents, tools = [], generationConfig }: GeminiRequest,
  model: string,
): Generator<string> {
  for (const { name, parametersJsonSchema: schema } of tools.flatMap((tool) => tool.functionDeclarations)) {
    if (schema && schema.type !== "object") yield `The parameters of ${name} must be an object.`;
    if (/"(anyOf|oneOf)":\[|"additionalProperties":\{/.test(JSON.stringify(schema ?? {}))) {
      yield `The parameters of ${name} have a union or a record.`;
    }
  }
  if (model === "gemini-3.8-flash" && generationConfig?.thinkingConfig?.thinkingLevel === "minimal") {
    yield "Thinking level MINIMAL is not supported for this model.";
  }
  if (contents[0]?.role !== "user" || contents.at(-1)?.role !== "user") yield "A user turn must come first and last.";
  for (const [index, { parts }] of contents.entries()) {
    if (parts.length === 0 || parts.some((part) => part.text === "")) yield `contents[${index}] is empty.`;
    const calls = parts.filter((part) => part.functionCall);
    const signature = calls[0]?.thoughtSignature;
    if (
      calls.length > 0 &&
      signature !== createThoughtSignature(model) &&
      signature !== "skip_thought_signature_validator"
    ) {
      yield `The function call in contents[${index}] has a missing or corrupted thought_signature.`;
    }
    const callNames = calls.map((part) => part.functionCall?.name);
    const responseNames = contents[index + 1]?.parts.flatMap((part) => part.functionResponse?.name ?? []) ?? [];
    if (String(callNames.sort()) !== String(responseNames.sort())) {
      yield `The function calls in contents[${index}] do not match the responses that follow.`;
    }
  }
}
