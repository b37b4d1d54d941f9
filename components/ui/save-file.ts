/** If `name` is empty, the browser uses the file name from the server. */
export function saveUrl(href: string, name = ""): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export function saveFile(content: Blob, name: string): void {
  const url = URL.createObjectURL(content);
  saveUrl(url, name);
  // The browser reads the URL after the click returns.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
