/** Names skipped in an uploaded or command-line directory. macOS stores a directory's icon in `Icon\r`. */
export function isHiddenName(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "Icon\r";
}
