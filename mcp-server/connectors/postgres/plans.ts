import type { QueryPlan } from "../connection";

export interface PlanNode {
  "Node Type": string;
  "Relation Name"?: string;
  "Index Name"?: string;
  "Total Cost": number;
  "Plan Rows": number;
  Filter?: string;
  Plans?: PlanNode[];
}

function listNodes(node: PlanNode, depth: number): { node: PlanNode; depth: number }[] {
  return [{ node, depth }, ...(node.Plans ?? []).flatMap((child) => listNodes(child, depth + 1))];
}

export function toQueryPlan(root: PlanNode): QueryPlan {
  const nodes = listNodes(root, 0);
  const plan = nodes.map(({ node, depth }) => {
    const parts = [
      node["Node Type"],
      node["Index Name"] && `using ${node["Index Name"]}`,
      node["Relation Name"] && `on ${node["Relation Name"]}`,
      `(cost=${node["Total Cost"]} rows=${node["Plan Rows"]})`,
      node.Filter && `filter: ${node.Filter}`,
    ];
    return "  ".repeat(depth) + parts.filter(Boolean).join(" ");
  });
  const scans = nodes.flatMap(({ node }) => (node["Node Type"] === "Seq Scan" && node["Relation Name"]) || []);
  return { plan, full_scans: [...new Set(scans)], indexes: [] };
}
