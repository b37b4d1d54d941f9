import Database from "better-sqlite3";
import { createSeededRandom, type SeededRandom } from "./seeded-random";
import { chineseTemplates, type Department, departments, englishTemplates } from "./ticket-phrases";

const ticketCount = 3_000;
const minuteMs = 60_000;
const dayMs = 24 * 60 * minuteMs;
const historyDays = 540;

const table = `
CREATE TABLE tickets ( -- Synthetic support tickets from a seeded generator
  id INTEGER PRIMARY KEY,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  severity TEXT NOT NULL CHECK (severity IN ('high', 'medium', 'low')),
  department TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
);
CREATE INDEX tickets_by_creation ON tickets (created_at);`;

interface TicketText {
  title: string;
  description: string;
  severity: string;
}

function generateTicketText(department: Department, random: SeededRandom): TicketText {
  const phrases = random.fraction() < 0.6 ? englishTemplates : chineseTemplates;
  const { subjects, problems } = phrases.topics[department];
  const subject = random.pick(subjects);
  const problem = random.pick(problems);
  const fillTemplate = (template: string): string =>
    template
      .replaceAll("{it}", subject)
      .replace("{n}", String(random.between(2, 24)))
      .replace(/^[a-z]/, (letter) => letter.toUpperCase());
  const context = [phrases.circumstances, phrases.attempts, phrases.requests].map(random.pick);
  const urgency = (problem.urgency + random.fraction()) / 2;
  return {
    title: fillTemplate(problem.title),
    description: [fillTemplate(problem.detail), ...context].join(phrases.sentenceGap).trim(),
    severity: urgency > 0.65 ? "high" : urgency > 0.42 ? "medium" : "low",
  };
}

function formatTimestamp(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replace("T", " ");
}

export function buildTickets(path: string, today: string): void {
  const random = createSeededRandom(20_240_229);
  // The newest ticket is created at the start of `today`, so that none is in the future.
  const newest = Date.parse(today);
  const ages = Array.from({ length: ticketCount }, (_, index) =>
    index === 0 ? 0 : random.fraction() ** 1.25 * historyDays * dayMs,
  ).sort((a, b) => b - a);

  const db = new Database(path);
  db.transaction(() => {
    db.exec(table);
    const add = db.prepare(
      "INSERT INTO tickets VALUES (NULL, :title, :description, :severity, :department, :created, :updated)",
    );
    for (const age of ages) {
      // Skewed, since real departments are not equally busy.
      const department = departments[Math.floor(random.fraction() ** 1.4 * departments.length)] as Department;
      const created = newest - age;
      const updated = Math.min(newest, created + random.between(5, 7_200) * minuteMs);
      add.run({
        ...generateTicketText(department, random),
        department,
        created: formatTimestamp(created),
        updated: formatTimestamp(updated),
      });
    }
  })();
  db.close();
}
