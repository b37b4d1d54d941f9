export const noQueryNotice = "No query was run for this answer, so it was not checked against the data.";

const untracedSuffix = " was not found in the results, and does not follow from them. Check it before you rely on it.";

export function formatUntracedNotice(figure: string): string {
  return `${figure}${untracedSuffix}`;
}

export function listUntracedFigures(notices: string[] = []): string[] {
  return notices.flatMap((notice) => (notice.endsWith(untracedSuffix) ? notice.slice(0, -untracedSuffix.length) : []));
}
