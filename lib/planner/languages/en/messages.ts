import type { Decline, DeclineCode } from "../../decline";
import type { Catalog } from "../../schema/catalog";
import type { Language } from "../language";
import { describeReading, describeReference, formatList } from "./reading";

interface MessageParts {
  names: string[];
  subject: string;
  reading: string;
}

const messages: Record<DeclineCode, (parts: MessageParts) => string> = {
  unknown_word: ({ names }) => {
    const words = [...new Set(names)].slice(0, 4).map((word) => `“${word.slice(0, 40)}”`);
    return `I could not match ${formatList(words)} to a table, a column or a value in this database.`;
  },
  unparsed: () => "I know these words, but not how they fit together.",
  ambiguous: () => "That can be read in more than one way.",
  near_value: () => "I found no such value, but one that is close.",
  low_confidence: ({ reading }) => `I am not sure that I follow. Do you mean ${reading}?`,
  empty_result: ({ reading, names }) =>
    [`I found nothing for ${reading}, but I may have misread the question.`, ...names].join(" "),
  no_join_path: ({ names: [from, to] }) => `I found no key that links ${from} to ${to}.`,
  ambiguous_join: ({ names }) =>
    `These tables are linked in more than one way${names.length > 0 ? `: through ${names.join(" or through ")}` : ""}. Name the one you mean.`,
  multiplied_rows: ({ names: [joined, measured] }) =>
    `Joining ${joined} would count rows of ${measured} more than once, so the figure would be wrong.`,
  unrelated_rows: () => "That would pair unrelated rows of two tables. Ask about each separately.",
  empty_groups: () => "Some may have none at all, which changes the answer.",
  count_or_sum: ({ subject }) => `That could mean the number of rows (${subject}), or a sum of money.`,
  average_or_single: ({ subject }) => `That could mean the average ${subject}, or a single one.`,
  ambiguous_or: () => "I cannot tell which conditions the “or” joins.",
  ambiguous_share: () => "I cannot tell what the percentage is of. Ask as in “what percentage of … are …”.",
  ambiguous_year: () => "I cannot tell which year that is in.",
  missing_ranking: () => "I cannot tell what to rank them by. Say so, as in “top 5 … by …”.",
  missing_time_column: () =>
    "That needs a date, and I cannot tell which column to use. Add one, as in “by month of …”.",
  unsortable_text: ({ names: [name, sample] }) =>
    `${name} holds text such as “${sample}”, which would sort by its first characters, not by its value.`,
  unit_conflict: ({ names: [unit, name] }) =>
    `I cannot convert between ${unit} and the unit of ${name}. Ask in its unit, or leave the unit out.`,
  currency_conflict: ({ names: [typedCurrency, name, storedCurrency = "several currencies"] }) =>
    `The question is in ${typedCurrency} and ${name} is in ${storedCurrency}, and I have no exchange rates. Leave the currency out to compare the stored amounts.`,
  summed_rate: ({ names: [name] }) => `${name} is a percentage, so its total has no meaning.`,
  secret_column: () => "That column looks like a password or a key, so I do not read it.",
  no_previous_answer: () => "That sounds like a follow-up, but there is no earlier answer of mine to continue from.",
  note_restriction: ({ names: [note] }) =>
    `A note says “${note}”, which I cannot apply. Define it as a metric on the Definitions page, or connect a model.`,
  unsupported_analysis: () => "I cannot combine these steps in one query. Ask for one at a time, or connect a model.",
  unsupported_search: () => "I can search one table with simple conditions, and count the matches, but no more.",
  unsupported_language: ({ names }) =>
    `Without a language model I understand only ${formatList(names)}. Connect a model in Settings to ask in another language.`,
  write_request: () => "I only read data.",
  too_long: ({ names: [count, limit] }) =>
    `That question has ${count} words, and I can read ${limit}. Ask one thing at a time.`,
  greeting: () => "I answer questions that list, count, rank or sum up this data.",
};

export const describeDecline: Language["describeDecline"] = (
  { code, details: { names = [], ref } },
  { catalog, hasChoices, planned },
) => {
  const text = messages[code]({
    names,
    subject: ref ? describeReference(ref, catalog) : "",
    reading: planned ? describeReading(planned) : "",
  });
  if (!hasChoices) return `${text} Here are some questions that I can answer.`;
  return planned || code === "unsupported_language" ? text : `${text} Which of these do you mean?`;
};

export function listRewordings(
  question: string,
  { code, details: { ref, names = [] } }: Decline,
  catalog: Catalog,
): string[] {
  const stem = question.replace(/[\s.?!]+$/, "");
  if (code === "empty_groups") return [`${stem}, counting those with none`, `${stem}, leaving out those with none`];
  if (code === "ambiguous_year")
    return names.toReversed().map((year) => question.replace(/( instead)?[\s.?!]*$/i, ` ${year}$&`));
  if (!ref) return [];
  const { words, columns, metrics } = catalog.getTable(ref.table);
  const insertBefore = (noun: string, prefix: string): string =>
    stem.replace(new RegExp(`(total |sum of )?\\b(?=${RegExp.escape(noun.slice(0, 4))})`, "i"), prefix);
  if (code === "average_or_single")
    return ["average ", "total "].map((prefix) => {
      const reworded = insertBefore(catalog.getColumn(ref).words, prefix);
      // The question may name the column by a synonym, which follows the superlative.
      return reworded === stem ? stem.replace(/\b(highest|lowest) /i, `$&${prefix}`) : reworded;
    });
  const amount = catalog.findAmountColumn(ref.table);
  if (code === "summed_rate") {
    const rateWords = catalog.getColumn(ref).words;
    const noun = rateWords.replace(/ (rate|percent)$/, "");
    const replaceTotal = (measure: string): string =>
      stem.replace(
        new RegExp(`\\b(total|sum of|sum)( the)? ${RegExp.escape(noun)}( (rate|percent(age)?|%))?`, "i"),
        measure,
      );
    const storedAmounts = [...metrics, ...columns]
      .filter((column) => column.words.includes(noun) && catalog.isCurrency(column.ref))
      .map((column) => column.words);
    const product = amount ? [`${catalog.getColumn(amount).words} times ${rateWords}`] : [];
    const totals = (storedAmounts.length > 0 ? storedAmounts : product).map((measure) => `total ${measure}`);
    return [`average ${rateWords}`, ...totals].map(replaceTotal);
  }
  if (code === "count_or_sum")
    return [
      insertBefore(words.split(" ").at(-1) ?? "", "number of "),
      ...(amount ? [insertBefore(words.split(" ").at(-1) ?? "", `total ${catalog.getColumn(amount).words} of `)] : []),
    ];
  if (code !== "missing_ranking") return [];
  const children = catalog
    .listJoins(ref.table)
    .filter(({ to }) => to.table === ref.table)
    .map(({ from }) => catalog.getTable(from.table).words);
  const quantities = [...metrics, ...columns]
    .filter((column) => catalog.isQuantity(column.ref))
    .map((column) => column.words);
  return [...quantities.slice(0, 3), ...[...children, words].map((noun) => `number of ${noun}`)].map(
    (measure) => `${stem} by ${measure}`,
  );
}
