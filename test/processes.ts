import { execFileSync } from "node:child_process";

export const endlessQuery = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";

/** Lists every non-zombie process, with its parent pid and command line. */
function listProcesses() {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,state=,args="], { encoding: "utf8" });
  const lines = table.trim().split("\n");
  return lines.flatMap((line) => {
    const [pid, parent, state, ...command] = line.trim().split(/\s+/);
    return state.startsWith("Z") ? [] : [{ pid: +pid, parent: +parent, command: command.join(" ") }];
  });
}

/** Returns the pids of the descendants of `root` whose command line contains `text`. */
export function findDescendantPids(root: number, text: string) {
  const processes = listProcesses();
  const listDescendants = (pid: number): typeof processes =>
    processes.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...listDescendants(child.pid)]);
  return listDescendants(root).flatMap(({ pid, command }) => (command.includes(text) ? pid : []));
}

export function listChildPids(parent: number) {
  return listProcesses().flatMap((process) => (process.parent === parent ? [process.pid] : []));
}

export function filterRunningPids(pids: number[]) {
  return listProcesses().flatMap(({ pid }) => (pids.includes(pid) ? [pid] : []));
}
