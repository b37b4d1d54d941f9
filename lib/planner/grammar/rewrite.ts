import type { Catalog } from "../schema/catalog";
import type { Term, TermOf } from "../terms";

type Slot<Text> = Text extends `${infer Kinds}?`
  ? Slot<Kinds> | undefined
  : Text extends `${infer Kind}|${infer Others}`
    ? TermOf<Kind> | Slot<Others>
    : TermOf<Text>;

type Slots<Pattern> = Pattern extends `${infer First} ${infer Rest}` ? [Slot<First>, ...Slots<Rest>] : [Slot<Pattern>];

interface RuleContext {
  catalog: Catalog;
  terms: Term[];
  before?: Term;
  after?: Term;
}

/** Rewrites a list of terms in place. */
export type RewriteRule = (terms: Term[], catalog: Catalog) => void;

/**
 * A rule replaces each run of terms that fits `pattern` with what `build` gives, unless that is false or undefined.
 * A pattern lists kinds of term: "column link? compare|between number". The rule repeats until `build` replaces nothing.
 */
export function defineRule<const Pattern extends string>(
  pattern: Pattern,
  build: (matched: Slots<Pattern>, context: RuleContext) => Term[] | false | undefined,
): RewriteRule {
  const slots = pattern
    .split(" ")
    .map((slot) => ({ kinds: slot.replace("?", "").split("|"), optional: slot.endsWith("?") }));
  return (terms, catalog) => {
    for (let start = 0; start < terms.length; start++) {
      const matched: (Term | undefined)[] = [];
      let end = start;
      const fits = slots.every(({ kinds, optional }) => {
        const found = kinds.includes(terms[end]?.kind ?? "");
        matched.push(found ? terms[end++] : undefined);
        return found || optional;
      });
      const built =
        fits && build(matched as Slots<Pattern>, { catalog, terms, before: terms[start - 1], after: terms[end] });
      if (!built) continue;
      terms.splice(start, end - start, ...built);
      start = -1;
    }
  };
}
