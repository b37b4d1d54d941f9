import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatServerLocation, parseServerUrl, withSchemas } from "./server-address";

test.each([
  ["postgresql://ada@DB.example.com/shop?sslmode=require", "postgres://db.example.com:5432/shop", "required"],
  ["postgres://ada:secret@[::1]:6543/shop", "postgres://[::1]:6543/shop", "off"],
  [" mysql://ada:secret@db.example.com/shop\n", "mysql://db.example.com:3306/shop", "preferred"],
  ["trino://ada@db.example.com/hive/sales", "trino://db.example.com:8080/hive/sales", "off"],
  ["trino://ada:secret@db.example.com/hive/sales", "trino://db.example.com:443/hive/sales", "required"],
])("%s identifies %s, with TLS %s", (url, location, tls) => {
  const address = parseServerUrl(url);
  expect([formatServerLocation(address), address.tls]).toEqual([location, tls]);
});

const passwords = fc.string({ unit: fc.constantFrom(..."Z1@:/?#&=+ é"), minLength: 1 });

test("a password is read whether or not it is percent-encoded", async () => {
  const property = fc.property(passwords, fc.boolean(), (password, isEncoded) => {
    const url = `postgres://ada:${isEncoded ? encodeURIComponent(password) : password}@localhost/shop`;
    const expected = { password, host: "localhost", database: "shop", schemas: ["a b", "c"] };
    expect(parseServerUrl(withSchemas(url, ["a b", "c"]))).toMatchObject(expected);
  });
  await fc.assert(property, { seed: 1 });
});

test.each(["", "&sslmode=disable"])("a password parameter before %j needs no percent-encoding", (suffix) => {
  const url = `jdbc:postgresql://localhost:6543/shop?user=ada@corp&password=S3cr3t#p@ss/w0&rd${suffix}`;
  const expected = { host: "localhost", port: 6543, user: "ada@corp", password: "S3cr3t#p@ss/w0&rd", schemas: ["a"] };
  expect(parseServerUrl(withSchemas(url, ["a"]))).toMatchObject(expected);
});

test.each([
  "postgres://ada:PASSWORD@localhost/shop",
  "mysql://ada:PASSWORD@localhost/shop?sslmode=disable",
  "jdbc:postgresql://localhost:5432/shop?user=ada&password=PASSWORD",
  "jdbc:mysql://localhost/shop?useSSL=false&password=PASSWORD&user=ada",
  "postgres://ada@localhost/shop?password=PASSWORD",
  "postgres://localhost?password=PASSWORD",
  "postgres://localhost/shop&password=PASSWORD",
  "postgres://localhost/shop?user=ada;password=PASSWORD",
])("no part of the password of %s is in another field or in an error", async (template) => {
  const property = fc.property(passwords, (password) => {
    let text: string;
    try {
      text = JSON.stringify({ ...parseServerUrl(template.replace("PASSWORD", `Z${password}Z`)), password: "" });
    } catch (error) {
      text = `${error.message} ${error.hint}`;
    }
    expect(text).not.toMatch(/[z1é]/i);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["oracle://ada:secret@localhost/shop", "does not start with"],
  ["postgres://ada:secret@localhost", "names no database"],
  ["postgres://ada:secret/shop", "invalid host or port"],
  ["postgres://ada:secret@localhost/shop?sslmode=no-verify", "unknown sslmode"],
  ["trino://ada:secret@localhost/hive", "names no schema"],
])("%s is rejected without its password in the message", (url, problem) => {
  expect(() => parseServerUrl(url)).toThrow(problem);
  expect(() => parseServerUrl(url)).not.toThrow("secret");
});
