import { type Grammar, grammar, type Node, type Semantics } from "ohm-js";
import type { SqlValue } from "../../sql/select-query";
import { createQueryError } from "../model-index";
import { formulaKeywords } from "./keywords";

/** A formula before its names are resolved. Operators are calls whose `name` is the operator. */
export type SyntaxNode =
  | { type: "literal"; value: SqlValue }
  | { type: "name"; table?: string; name: string }
  | { type: "allRows"; table?: string }
  | { type: "operator"; name: string; args: SyntaxNode[] }
  | { type: "call"; name: string; args: SyntaxNode[]; isDistinct: boolean; grain?: string };

const maxFormulaLength = 2_000;

const grammarSource = String.raw`Formula {
  Filtered = Or where Or -- infix
    | Or
  Or = Or or And -- infix
    | And
  And = And and Not -- infix
    | Not
  Not = not Not -- prefix
    | Test
  Test = Sum comparator Sum -- infix
    | Sum is not? (missing | null) -- missing
    | Sum not? in "(" NonemptyListOf<Sum, comma> ")" -- list
    | Sum not? (in | textOperator) Primary -- match
    | Sum not? between Sum and Sum -- between
    | Sum
  Sum = Sum ("+" | "-" | "−") Product -- infix
    | Product
  Product = Product ("*" | "/" | "×" | "÷") Signed -- infix
    | Signed
  Signed = ("-" | "−") Signed -- prefix
    | Primary
  Primary = open Filtered close -- group
    | word open distinct? ListOf<Argument, comma> Grain? close -- call
    | (true | false | null) -- constant
    | number
    | text
    | name "." "*" -- rows
    | name "." name -- qualified
    | name -- name
  Argument = Filtered | allRows
  Grain = per name

  allRows = "*"
  open = "(" | "（"
  close = ")" | "）"
  comma = "," | "，"
  comparator = "<=" | ">=" | "<>" | "!=" | "==" | "=" | "<" | ">"
  textOperator = contains | startsOrEnds
  startsOrEnds = (starts | ends) spaces with
  number = digits
  digits = &("."? digit) digit* ("." digit+)? (caseInsensitive<"e"> ("+" | "-")? digit+)? "%"? ~wordPart
  text = quoted<"'", "'"> | quoted<"‘", "’">
  name = quoted<"\"", "\""> | quoted<"\x60", "\x60"> | quoted<"[", "]"> | quoted<"“", "”"> | words
  quoted<start, stop> = start (stop stop | ~stop any "")* stop
  words = word (" "+ word)*
  word = ~keyword (letter | "_") wordPart*
  wordPart = alnum | "_"
  keyword = ${formulaKeywords.join(" | ")}
  ${[...formulaKeywords, "missing", "with"].map((word) => `${word} = caseInsensitive<"${word}"> ~wordPart`).join("\n")}
}`;

const operatorAliases: Record<string, string> = { "−": "-", "×": "*", "÷": "/", "!=": "<>", "==": "=" };

const toSyntax = (node: Node): SyntaxNode => node.toSyntax();
const listItems = (list: Node): SyntaxNode[] => list.asIteration().children.map(toSyntax);

function createOperator(operator: Node | string, ...args: SyntaxNode[]): SyntaxNode {
  const name = typeof operator === "string" ? operator : operator.sourceString.toLowerCase().replace(/\s+/, " ");
  return { type: "operator", name: operatorAliases[name] ?? name, args };
}

function applyNegation(not: Node, test: SyntaxNode): SyntaxNode {
  return not.numChildren > 0 ? createOperator("not", test) : test;
}

function unquote({ sourceString: source }: Node): string {
  if (!/^["'`[‘“]/.test(source)) return source.replace(/ +/g, " ");
  const quote = source.slice(-1);
  return source.slice(1, -1).replaceAll(quote + quote, quote);
}

function parseNumber(source: string): number {
  const value = source.endsWith("%") ? Number.parseFloat(source) / 100 : Number(source);
  if (!Number.isFinite(value) || (/^\d+$/.test(source) && String(value) !== source.replace(/^0+\B/, ""))) {
    throw createQueryError(`The number ${source} cannot be represented exactly.`, "Put an identifier in quotes.");
  }
  return value;
}

function createParser(): { formulaGrammar: Grammar; semantics: Semantics } {
  const formulaGrammar = grammar(grammarSource);
  const infix = (left: Node, operator: Node, right: Node): SyntaxNode =>
    createOperator(operator, toSyntax(left), toSyntax(right));
  const semantics = formulaGrammar.createSemantics().addOperation<SyntaxNode>("toSyntax()", {
    Filtered_infix: infix,
    Or_infix: infix,
    And_infix: infix,
    Test_infix: infix,
    Sum_infix: infix,
    Product_infix: infix,
    Not_prefix: (not, operand) => createOperator(not, toSyntax(operand)),
    Test_missing: (value, _is, not, _missing) => applyNegation(not, createOperator("is missing", toSyntax(value))),
    Test_list: (value, not, _in, _open, list, _close) =>
      applyNegation(not, createOperator("in list", toSyntax(value), ...listItems(list))),
    Test_match: (value, not, operator, pattern) => applyNegation(not, infix(value, operator, pattern)),
    Test_between: (value, not, _between, low, and, high) => {
      const lowerBound = createOperator(">=", toSyntax(value), toSyntax(low));
      return applyNegation(not, createOperator(and, lowerBound, createOperator("<=", toSyntax(value), toSyntax(high))));
    },
    Signed_prefix: (_minus, operand) => {
      const value = toSyntax(operand);
      if (value.type === "literal" && typeof value.value === "number") return { ...value, value: 0 - value.value };
      return createOperator("*", { type: "literal", value: -1 }, value);
    },
    Primary_group: (_open, inner, _close) => toSyntax(inner),
    Primary_call: (name, _open, distinct, list, grain, _close) => ({
      type: "call",
      name: name.sourceString.toLowerCase(),
      args: listItems(list),
      isDistinct: distinct.numChildren > 0,
      grain: grain.children.map((clause) => unquote(clause.child(1)))[0],
    }),
    Primary_constant: (constant) => ({ type: "literal", value: JSON.parse(constant.sourceString.toLowerCase()) }),
    Primary_rows: (table, _dot, _star) => ({ type: "allRows", table: unquote(table) }),
    Primary_qualified: (table, _dot, name) => ({ type: "name", table: unquote(table), name: unquote(name) }),
    Primary_name: (name) => ({ type: "name", name: unquote(name) }),
    allRows: (_star) => ({ type: "allRows" }),
    number: (digits) => ({ type: "literal", value: parseNumber(digits.sourceString) }),
    text: (quoted) => ({ type: "literal", value: unquote(quoted) }),
  });
  return { formulaGrammar, semantics };
}

let parser: ReturnType<typeof createParser> | undefined;

export function parseSyntax(text: string): SyntaxNode {
  if (!text.trim()) throw createQueryError("The formula is empty.");
  if (text.length > maxFormulaLength) {
    throw createQueryError(`The formula has ${text.length} characters; the limit is ${maxFormulaLength}.`);
  }
  parser ??= createParser();
  try {
    const match = parser.formulaGrammar.match(text);
    if (!match.failed()) return parser.semantics(match).toSyntax();
    const index = match.getRightmostFailurePosition();
    const rest = text.slice(index).trim();
    if (!rest) throw createQueryError("The formula is incomplete.", "Add the missing value, quote or parenthesis.");
    const hint = "Put text in single quotes, and a name with punctuation in double quotes.";
    throw createQueryError(`Unexpected “${rest.slice(0, 20)}” at character ${index + 1} of the formula.`, hint);
  } catch (error) {
    // The parser is recursive, so deep nesting overflows the stack.
    throw error instanceof RangeError ? createQueryError("The formula is nested too deeply.") : error;
  }
}
