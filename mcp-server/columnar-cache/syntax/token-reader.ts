import { isReservedWord } from "@/core/sql/quote-if-needed";
import { getKeyword, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import { foldName, rejectQuery } from "./syntax-tree";

/** A cursor over a statement's tokens. A phrase is keywords or symbols, separated by spaces. */
export class TokenReader {
  private position = 0;

  constructor(private readonly tokens: SqlToken[]) {}

  peek(offset = 0): SqlToken | undefined {
    return this.tokens[this.position + offset];
  }

  /** A keyword in upper case, or a symbol. Empty for any other token. */
  peekText(offset = 0): string {
    const token = this.peek(offset);
    return token?.kind === "symbol" ? token.text : getKeyword(token);
  }

  read(): SqlToken {
    return this.tokens[this.position++] ?? rejectQuery("The statement ends early.");
  }

  /** Consumes `phrase` if it comes next. */
  accept(phrase: string): boolean {
    const words = phrase.split(" ");
    const isMatch = words.every((word, offset) => this.peekText(offset) === word);
    if (isMatch) this.position += words.length;
    return isMatch;
  }

  expect(phrase: string): void {
    if (!this.accept(phrase)) rejectQuery(`Expected ${phrase} at "${this.peek()?.text}".`);
  }

  isAtName(): boolean {
    const token = this.peek();
    return token?.kind === "name" || (token?.kind === "word" && !isReservedWord(token.text));
  }

  readName(): string {
    return this.isAtName()
      ? foldName(unquoteToken(this.read()))
      : rejectQuery(`Expected a name at "${this.peek()?.text}".`);
  }

  readList<Item>(readItem: () => Item): Item[] {
    const items = [readItem()];
    while (this.accept(",")) items.push(readItem());
    return items;
  }

  readParenthesized<Result>(readContent: () => Result): Result {
    this.expect("(");
    const content = readContent();
    this.expect(")");
    return content;
  }
}
