const months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

// The records end in 2011. Later years are two-digit years that were given the wrong century.
const lastRealYear = 2014;

/** "Dec 15 2039" becomes "1939-12-15". */
export function cleanDate(rawDate: string): string {
  const [month = "", day, rawYear] = rawDate.split(" ");
  const year = Number(rawYear) > lastRealYear ? Number(rawYear) - 100 : Number(rawYear);
  return `${year}-${String(months.indexOf(month) + 1).padStart(2, "0")}-${day}`;
}

function decodeHighBytes(encoding: string): string[] {
  const bytes = Uint8Array.from({ length: 128 }, (_, index) => 128 + index);
  return [...new TextDecoder(encoding).decode(bytes)];
}

const macRomanCharacters = decodeHighBytes("macintosh");
const windows1252Characters = decodeHighBytes("windows-1252");

export function cleanTitle(title: string | number): string {
  return String(title)
    .replace(/[^ -~]/gu, (character) => windows1252Characters[macRomanCharacters.indexOf(character)] ?? character)
    .replace(/^(.+), (The|Das|Les)$/, "$2 $1");
}
