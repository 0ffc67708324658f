// A Capture in the state of a real graph, which is interrupted and resumed from its checkpoint.
import assert from "node:assert/strict";
import { Annotation, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { Capture, compose } from "chain-handoff";

const taskOf = (log) => compose("Fix it.", log).task.replaceAll(/[0-9a-f]{32}/g, "NONCE");
const filler = Array.from({ length: 9000 }, (_, at) => `step ${at} 界\n`);
const capture = await Capture.from([...filler, "error: no door\0\n", ...filler], { keep: "relevant" });

const graph = new StateGraph(Annotation.Root({ log: Annotation(), task: Annotation() }))
  .addNode("build", () => ({ log: capture }))
  .addNode("fix", ({ log }) => {
    assert.ok(!(log instanceof Capture), "the state has been through the checkpoint");
    return { task: taskOf(log) };
  })
  .addEdge(START, "build")
  .addEdge("build", "fix")
  .compile({ checkpointer: new MemorySaver(), interruptBefore: ["fix"] });

const thread = { configurable: { thread_id: "1" } };
await graph.invoke({}, thread);
assert.equal((await graph.invoke(null, thread)).task, taskOf(capture));
console.log("a checkpoint gives the same task");
