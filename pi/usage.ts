// Adds up the tokens and the cost of a chain's children, for pi's own totals.
import type { AgentToolResult } from "@earendil-works/pi-coding-agent";

export type Usage = NonNullable<AgentToolResult<unknown>["usage"]>;

/** The sum of each number in either of two records. */
function addNumbers<Numbers extends object>(first: Numbers, second: Numbers): Numbers {
  const sum: Record<string, number> = {};
  for (const [key, value] of [first, second].flatMap(Object.entries)) {
    if (typeof value === "number") sum[key] = (sum[key] ?? 0) + value;
  }
  return sum as Numbers;
}

export function addUsage(total: Usage | undefined, more: Usage): Usage {
  return total ? { ...addNumbers(total, more), cost: addNumbers(total.cost, more.cost) } : more;
}
