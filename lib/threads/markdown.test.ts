import { expect, test } from "vitest";
import { renderMarkdown } from "./markdown";

const renderTrimmed = (text) => renderMarkdown(text).trim();

test("renders emphasis, lists and tables", () => {
  const html = renderTrimmed("**Oslo** leads by ~4 to ~5%\n\n- one\n\n|a|\n|-|\n|1|");
  expect(html).toContain("<strong>Oslo</strong> leads by ~4 to ~5%");
  expect(html).toMatch(/<li>one<\/li>.*<td>1<\/td>/s);
});

test.each([
  "![chart](http://example.test/?rows=1)",
  "![chart][ref]\n\n[ref]: http://example.test/?rows=1",
  "[![chart](http://example.test/a)](http://example.test/b)",
  "[here][ref]\n\n[ref]: http://example.test",
  "<img src=http://example.test/>",
  "> <script>alert(1)</script>",
  "[here](javascript:alert(1))",
  "<http://example.test> www.example.test me@example.test",
  '```js" onclick="x><img src=x>\n<img src=x>\n```',
  "A note[^1]\n\n[^1]: ![x](http://example.test)",
])("renders no image or link for %j", (text) => {
  expect(renderTrimmed(text)).not.toMatch(/<(img|a|script|link)\b/);
});

test("a link's URL is displayed once as text", () => {
  expect(renderTrimmed("[the report](http://example.test/?q=1)")).toBe("<p>[the report](http://example.test/?q=1)</p>");
  expect(renderTrimmed("See www.example.test or http://example.test")).toBe(
    "<p>See www.example.test or http://example.test</p>",
  );
});

test("a multiplication keeps its asterisks", () => {
  expect(renderTrimmed("It is 2*3*4, or price*units*1.2, *roughly*")).toBe(
    "<p>It is 2*3*4, or price*units*1.2, <em>roughly</em></p>",
  );
});

test.each(["COUNT(*) and SUM(x) / COUNT(*)", "__init__.py and __proto__"])("%s keeps its marks", (text) => {
  expect(renderTrimmed(text)).toBe(`<p>${text}</p>`);
});

test("emphasis needs no space around it in Chinese", () => {
  expect(renderTrimmed("**合计：**18元，**“安”**最多")).toBe(
    "<p><strong>合计：</strong>18元，<strong>“安”</strong>最多</p>",
  );
});

test("raw HTML shows as text", () => {
  expect(renderTrimmed("a <b>bold</b> cell")).toBe("<p>a &lt;b&gt;bold&lt;/b&gt; cell</p>");
});
