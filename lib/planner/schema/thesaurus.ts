import { stemWord } from "@/core/text/words";
import { getWordRoot } from "./column-names";

/** Words that name the same thing in a schema or in its values. Any word of a line may stand for any other. */
const synonymGroups = `
  customer client buyer shopper purchaser patron account guest, customer member subscriber user, employee staff worker personnel teammate,
  rep salesperson salesman seller owner agent representative salespeople, agent assignee technician handler operator,
  manager supervisor boss, doctor physician provider clinician practitioner surgeon vet, teacher instructor professor tutor lecturer trainer coach,
  student pupil learner, supplier vendor merchant payee manufacturer, brand make manufacturer maker, carrier shipper courier airline transporter forwarder,
  donor contributor supporter giver, tenant renter resident, author writer, driver rider courier, applicant candidate,
  company organization firm business employer account, product item sku article good merchandise, movie film, song track, vehicle car truck van auto,
  order purchase, booking reservation, appointment visit consultation encounter, ticket case issue request incident, deal opportunity,
  invoice bill, shipment delivery parcel package consignment, trip ride journey, donation gift contribution, course class subject, transaction payment,
  store shop branch outlet location site, warehouse depot facility, plant factory site facility, office location site, property listing home house,
  region territory area zone market, city town location, state province, country nation, neighborhood neighbourhood district area,
  department team division function, category type kind class genre segment group, plan tier subscription package, status state stage outcome result,
  priority severity urgency, channel source platform medium, role position title job occupation, level grade seniority band,
  reason cause purpose, diagnosis condition disease illness, method mode type, gender sex, title name, description memo detail note, zip postal,
  insurer insurance payer, specialty specialization speciality, origin source departure, destination arrival, machine equipment asset device, major program,
  salary pay wage compensation comp earning income, price cost fee fare charge rate, cost spend expense expenditure spending, amount value,
  quantity unit volume piece, stock inventory, profit earning, discount markdown rebate, freight shipping postage, tax vat gst, tip gratuity,
  rating score star csat satisfaction grade mark, duration length runtime, distance mileage mile km kilometer, weight mass, altitude elevation,
  precipitation rain rainfall, view impression pageview, session visit traffic, conversion signup, defect reject scrap, bedroom bed, bathroom bath,
  consumption usage kwh, downtime outage, budget allocation, target goal quota, email mail, phone mobile cell, enrollment enrolment,
  hire join start onboard, terminate left leave exit quit departure resign fired,
  close resolve complete finish solve done fixed, cancel churn, ship dispatch sent, deliver arrive, admit admission, signup register join,
  win won, withdraw withdrew withdrawn, book novel, match game fixture, borrower applicant, health healthcare medical, seat license licence, litre liter, server waiter, aircraft plane airplane, loan checkout, rental booking, pet animal, member patron,
lose lost loss, pay paid payment settled, sold sale sell, fail failure unsuccessful, success succeed successful, approve accept, reject decline deny denial,
  pending waiting, late delayed overdue, online web, resolution resolve, renew renewal, expire expiry expiration`;

/** Verbs for the creation of a row. They name a date and never a status: a claim that was "filed" need not be Open. */
const creationVerbs = "create open submit raise file log report received";

/** A word of a question, and the words that a schema may use for it, best first. The reverse does not hold. */
const directedSynonyms = `revenue: sales gross total amount, sales: revenue gross total amount, turnover: revenue sales, income: revenue sales total amount,
pay: paid payment, teach: trainer instructor coach tutor, job: ticket order task repair project, bill: total charge amount, client: owner,
staff: teacher instructor nurse agent driver, team: crew, test: exam,
  spent: spend total amount cost revenue, spend: total amount cost revenue, spending: total amount revenue, billed: amount total charge, billing: total amount revenue, invoiced: amount total,
  duration: minutes seconds milliseconds hours, runtime: minutes, length: minutes seconds milliseconds, time: duration hours minutes,
  earn: salary wage pay revenue, earned: salary wage revenue, paid: salary wage, aged: age, costing: price cost, rated: rating score, priced: price,
  raised: amount, donated: amount, weigh: weight, weighing: weight, scored: score, people: employee staff customer patient student member user donor guest,
  value: total revenue, output: produced production, raise: amount, size: amount area, worth: value amount, cost: amount, gmv: revenue sales, takings: revenue sales`;

function indexSynonyms(
  toKey: (word: string) => string,
  directed = directedSynonyms,
  groups = `${synonymGroups}, ${creationVerbs}`,
): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const entry of directed.split(/,\s+/)) {
    const [key = "", ...others] = entry.split(/:? /).map(toKey);
    index.getOrInsert(key, []).push(...others);
  }
  for (const group of groups.trim().split(/,\s+/)) {
    const keys = group.split(" ").map(toKey);
    for (const key of keys) index.getOrInsert(key, []).push(...keys.filter((other) => other !== key));
  }
  return index;
}

const indexes = {
  stem: indexSynonyms(stemWord),
  root: indexSynonyms(getWordRoot),
  // A directed synonym is narrower than its word, so as a value it would drop rows: "people" is not "Student".
  valueRoot: indexSynonyms(getWordRoot, "", synonymGroups),
};

/** The stems or roots that a schema may use for `key`, best first. */
export function listSynonyms(key: string, form: keyof typeof indexes = "stem"): string[] {
  return indexes[form].get(key) ?? [];
}

/** The name of the columns that may store `word` as a numeric code. */
export function findCodedColumnName(word: string): RegExp | undefined {
  if (/^((fe)?males?|(wo)?m[ae]n)$/.test(word)) return /\b(gender|sex)\b/;
  return /^(active|inactive|open|closed|pending|cancell?ed|completed?)$/.test(word) ? /\b(status|state)\b/ : undefined;
}
