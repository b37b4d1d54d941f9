/** Accepts same-origin paths only, to prevent an open redirect through `next`. */
export function toNextPath(next: unknown): string {
  return typeof next === "string" && /^(\/[\w-]+)+$/.test(next) ? next : "/";
}
