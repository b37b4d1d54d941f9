import { stemmer } from "stemmer";
import { splitJoinedWords } from "@/core/text/name-words";
import { splitIdentifier, stemIdentifier, stemWord } from "@/core/text/words";

/** Abbreviations in the names of columns, each followed by its full form. */
const abbreviations = `qty quantity, amt amount, num number, no number, nbr number, nr number, cnt count, desc description,
  dept department, addr address, apt apartment, pct percent, perc percent, percentage percent, avg average, max maximum, min minimum,
  yr year, emp employee, cust customer, prod product, org organization, organisation organization, colour color,
  centre center, lat latitude, lon longitude, lng longitude, long longitude, fname first name, lname last name,
  surname last name, forename first name, dob birth date, birthday birth date, birthdate birth date, born birth, tel phone,
  telephone phone, zipcode zip code, postcode postal code, mgr manager, ids id, dt date, acct account, txn transaction,
  trx transaction, rev revenue, cat category, loc location, bal balance, disc discount, hr hour, hrs hours, mins minutes,
  sec second, secs seconds, temp temperature, wt weight, dest destination, appt appointment, stu student, sal salary, tot total,
  mfr manufacturer, whse warehouse, wh warehouse, ctry country, curr currency, pmt payment, precip precipitation,
  conv conversion, impr impression, prio priority, ord order, canceled cancelled, uom unit of measure, sqft square feet`;

const fullForms = new Map(
  abbreviations.split(/,\s+/).map((entry) => {
    const [short = "", ...full] = entry.split(" ");
    return [short.endsWith("s") ? short : stemWord(short), full];
  }),
);

/** Also splits joined words, such as `unitsinstock`. */
export function expandAbbreviation(word: string): string[] {
  // The stem of "rate" or "sales" must not be read as an abbreviation of the same letters.
  const stem = (word.length > 4 || word.endsWith("s")) && !word.endsWith("es") ? stemWord(word) : word;
  const expandPart = (part: string): string[] => fullForms.get(part) ?? [part];
  return fullForms.get(word) ?? fullForms.get(stem) ?? splitJoinedWords(word).flatMap(expandPart);
}

/** A key that a word shares with its derivatives: "directed" and "director", "delivery" and "delivered". */
export function getWordRoot(word: string): string {
  // The stemmer gives "customs" and "customer" the same stem.
  if (word === "customs") return word;
  return stemmer(word.length > 5 ? word.replace(/(?:[eo]r|al|ery|eries)s?$/, "ed") : word);
}

/** A table's or column's name as lower-case words, with abbreviations expanded. */
export function toPlainWords(name: string): string {
  const normalized = name
    .replace(/(?<![a-z])([fl])_?name$/i, (_, initial) => `${initial.toLowerCase()}name`)
    .replace(/\(utc\)/i, "")
    .replace(/\(min\)|(?<=\w{4})_min$(?<!temp_min)/i, " minutes")
    .replace(/(?<![a-z])kW/, "kw")
    .replace("#", " number ");
  const words = splitIdentifier(normalized)
    .flatMap(expandAbbreviation)
    .join(" ")
    .replace(/^number show/, "no show");
  return words.replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, "") || name;
}

/** Quantities that add up, for a field whose additivity the semantic model does not give. */
export const additiveName =
  /\b(amount|total|revenue|sales|gross|quantity|units|count|profit|spend|population|freight|budget|votes|income|cost|expenses?|stock|mrr|arr)\b|(?<!minute|second|hour|day|year|[su])s$/;
/** Sums of money, which a question about a region, a customer or a month adds up. */
export const moneyName =
  /\b(amount|total|revenue|sales?|profit|income|spend(ing)?|expenses?|payments?|donations?)( \d+| usd| eur| gbp| cents)?$/;
export const transactionName = /\b(order|sale|sold|purchase|invoice|transaction|rent|loan|borrow|quantity)/;
/** Dates by which something should happen. */
export const deadlineName = /\b(due|required|promised|expected|deadline|target|planned|scheduled|estimated|eta)\b/;
/** Dates on which a process ends. */
export const completionName =
  /\b(ship|deliver|sold|complet|paid|resol|return|clos|actual|arriv|finish|end|discharg|check ?out|received|drop ?off)/;
export const ratioName = /\b(average|mean|rate|ratio|percent|per|unit|price|margin)\b/;
/** An integer column with one of these names holds document numbers, not quantities. */
export const documentName = /^(order|invoice|receipt|ticket|booking|transaction|shipment|case|account|customer)$/;

/** Equal for names that differ only in case, separators or plurals. */
export function toNameKey(name: string): string {
  return stemIdentifier(name).join(" ");
}
