import { beforeAll, expect, test } from "vitest";
import { connectToServer, describeServer } from "@/test/servers/conformance";
import { createServerDatabase } from "@/test/servers/databases";
import { readAllRows } from "../conformance/fixture";

for (const server of ["mysql", "mariadb"]) {
  describeServer(server, () => {
    let url: string;
    const readRows = async (sql: string) => readAllRows(await connectToServer(url), sql);

    beforeAll(async () => {
      url = await createServerDatabase(
        server,
        `CREATE TABLE orders (id INT PRIMARY KEY, placed TIMESTAMP(6), flags BIT(9), weight FLOAT, detail JSON);
        INSERT INTO orders VALUES (1, '2025-03-30 02:30:00.123456', b'100000001', 0.1, '{"n": 1234567890123456789}')`,
        "CREATE FUNCTION add_tax(price INT) RETURNS INT DETERMINISTIC RETURN price * 2",
        "CREATE FUNCTION hidden_write() RETURNS INT READS SQL DATA BEGIN DELETE FROM orders; RETURN 1; END",
      );
    });

    test("a FLOAT keeps every digit, and its binary protocol changes no other value", async () => {
      const items = `placed, flags, detail, CAST(placed AS DATE), CAST(placed AS DATETIME), CAST(placed AS DATETIME(3)),
        CAST('2025-01-01' AS DATETIME), CAST('2025-01-01' AS DATETIME(6)), CAST('-100:00:01.5' AS TIME(3)), TIME '09:30:00',
        1.50, 18446744073709551615, 1e-3, x'00ff', 'é', NULL`;
      const [expected] = await readRows(`SELECT ${items} FROM orders`);
      expect(await readRows(`SELECT CAST(12345.67 AS FLOAT), ${items} FROM orders`)).toEqual([[12345.67, ...expected]]);
    });

    test.each([
      "SELECT 1 INTO OUTFILE 'written'",
      "SELECT 1e1INTO DUMPFILE 'written'",
      "SELECT 1 /*!50000 INTO OUTFILE 'written' */",
      "SELECT /*+ SET_VAR(sql_mode = '') */ 1",
      "SELECT LOAD_FILE('auto.cnf')",
      "SELECT `load_file` /* comment */ ('auto.cnf')",
      "SELECT 1--1, load_file('auto.cnf')",
      String.raw`SELECT "\"", load_file('auto.cnf') -- "`,
      "SELECT GET_LOCK('name', 0)",
      "SELECT * FROM orders LOCK IN SHARE MODE",
      "SELECT hidden_write()",
    ])("%s is refused for a superuser", async (sql) => {
      await expect(readRows(sql)).rejects.toMatchObject({ code: "not_read_only" });
    });

    test.each([
      "SELECT * FROM mysql.user",
      "SELECT 1 FROM orders, `mysql` /* comment */ . `user`",
      "SELECT * FROM INFORMATION_SCHEMA.PROCESSLIST",
    ])("%s is forbidden", async (sql) => {
      await expect(readRows(sql)).rejects.toMatchObject({ code: "forbidden" });
    });

    test.each([
      ["SELECT add_tax(id) FROM orders;", [[2]]],
      ["SELECT mysql.id FROM orders AS mysql", [[1]]],
      ["WITH ranked AS (SELECT rank() OVER (ORDER BY id) AS position FROM orders) SELECT * FROM ranked", [[1]]],
      ["(SELECT 'INTO OUTFILE; load_file(') # ; DROP", [["INTO OUTFILE; load_file("]]],
    ])("%s is allowed", async (sql, expected) => {
      expect(await readRows(sql)).toEqual(expected);
    });

    test("a variable does not outlive its statement", async () => {
      await readRows("SELECT @kept := 7");
      const results = await Promise.all(Array.from({ length: 8 }, () => readRows("SELECT @kept")));
      expect(new Set(results.flat(2))).toEqual(new Set([null]));
    });

    test.each([[[]], [[1]]])("values are exact with the parameters %j", async (params) => {
      const sql = `SELECT placed, flags, weight, detail FROM orders WHERE id = ${params.length > 0 ? "?" : 1}`;
      const [batch] = await Array.fromAsync((await connectToServer(url)).executeRead({ sql, params }));
      expect(batch.rows).toEqual([["2025-03-30 02:30:00.123456", 257, 0.1, '{"n": 1234567890123456789}']]);
    });
  });
}
