/** One value for the whole process. Next loads a module once for each entry point, and again on each hot reload. */
export function getProcessSingleton<Value>(name: string, create: () => Value): Value {
  const registry = globalThis as Record<symbol, unknown>;
  const key = Symbol.for(`asklite.${name}`);
  registry[key] ??= create();
  return registry[key] as Value;
}
