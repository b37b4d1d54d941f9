/** A Content-Disposition header that saves a download under this name, whatever characters it holds (RFC 6266). */
export function formatContentDisposition(fileName: string): string {
  const dot = fileName.lastIndexOf(".");
  const shortened = fileName.slice(0, Math.min(dot, 100)) + fileName.slice(dot);
  const name = shortened.toWellFormed().replace(/[\p{C}/\\:*?"<>|']/gu, "_");
  const encoded = encodeURIComponent(name).replaceAll("(", "%28").replaceAll(")", "%29");
  return `attachment; filename="${name.replace(/[^\w .()-]/gu, "_")}"; filename*=UTF-8''${encoded}`;
}
