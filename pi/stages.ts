// The parameters of the `chain` tool, and their check.
import { type Static, Type } from "typebox";
import { checkTemplate } from "../index.mjs";

const StepSchema = Type.Object({
  name: Type.String({ pattern: "^[A-Za-z0-9_-]{1,64}$" }),
  task: Type.String({
    description: "{previous} places every output of the stage before; {outputs.NAME} places that of any earlier step.",
  }),
});

export const PARAMETERS = Type.Object({
  stages: Type.Array(Type.Array(StepSchema, { minItems: 1, maxItems: 8 }), { minItems: 1, maxItems: 16 }),
});

export type Step = Static<typeof StepSchema>;

/** Throws for any bad template or name, before a step has cost anything. */
export function checkStages(stages: Step[][]): void {
  const names = stages.map((stage) => stage.map(({ name }) => name));
  const repeated = names.flat().find((name, index, all) => all.indexOf(name) < index);
  if (repeated) throw new Error(`No step was run. Two are called ${repeated}.`);
  const errors = stages.flatMap((stage, index) => {
    const previous = names[index - 1] ?? [];
    const earlier = names.slice(0, Math.max(index - 1, 0)).flat();
    return stage.flatMap(({ name, task }) =>
      checkTemplate(task, previous, earlier)
        .filter(({ code }) => code.startsWith("ERR_"))
        .map(({ message }) => `${name}: ${message}`),
    );
  });
  if (errors.length) throw new Error(`No step was run.\n${errors.join("\n")}`);
}
