import { createNamePattern } from "./names";

export const dateName = createNamePattern("date|datum|fecha|dt|dob|birthday|^day$|(?<=ed )on$", "日期|生日|日$");
export const timeName = createNamePattern(
  "time|timestamp|datetime|ts|epoch|utc|[acm]time|at$|since$|until$|expires|expiry|expiration|deadline|when|" +
    "(?:created|updated|modified|deleted|added|posted|published|joined|started|ended|finished|sent|received)$|" +
    "last (?:login|seen|visit|visited|update|access|accessed|used|active|played|sync)$|^(?:start|end)$",
  "时间",
);
/** A span of time or a quantity, although the name has a word for time. */
export const quantityName = createNamePattern(
  "duration|elapsed|total|avg|average|mean|sum|count|amount|price|cost|sales|revenue|views|bytes|size|to date|offset|zone|" +
    "(?:response|run|running|cpu|gpu|wall|wait|load|lap|processing|execution|exec|idle|lead|full|part) time|time (?:spent|taken)",
  "时长|耗时|金额",
);
export const birthName = createNamePattern("birth|birthday|dob|born", "出生|生日");
export const yearName = createNamePattern("(?:year|yr)$", "^(?:年|年份|年度)$");
