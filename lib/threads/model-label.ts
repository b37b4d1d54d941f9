const builtinLabels: Record<string, string> = {
  builtin: "Built-in planner",
  editor: "Your SQL",
  builder: "Query builder",
  example: "Verified example",
};

export function isLanguageModel(model = "builtin"): boolean {
  return !(model in builtinLabels);
}

/** Strips the provider prefix: `google:gemini-3.8-flash` becomes `gemini-3.8-flash`. */
export function getModelLabel(model: string): string {
  return builtinLabels[model] ?? model.slice(model.indexOf(":") + 1);
}
