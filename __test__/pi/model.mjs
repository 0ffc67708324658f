// A mock model on loopback, which speaks the streaming form of the OpenAI completions API.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const textOf = ({ content }) => (typeof content === "string" ? content : content.map(({ text }) => text).join(""));

function stream(response, delta, reason) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const choice of [{ delta }, { delta: {}, finish_reason: reason }]) {
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
  }
  response.write(`data: ${JSON.stringify({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 1 } })}\n\n`);
  response.end("data: [DONE]\n\n");
}

function callTool(response, name, input) {
  const call = { index: 0, id: "call", type: "function", function: { name, arguments: JSON.stringify(input) } };
  stream(response, { tool_calls: [call] }, "tool_calls");
}

/**
 * To the agent that has the `chain` tool, the model calls it with `stages`, then notes its result.
 * To any other it gives `await answer(task, response)`; a number is an HTTP error, and `{ text, reason }` a stop.
 * `{ command }` runs bash and `{ code }` a script, and then answers with what that gave.
 * Each reply takes 10 tokens and gives 1.
 */
export async function startModel(stages, answer) {
  const model = { tasks: [], requests: [], childResults: [], result: undefined, port: 0 };
  const server = createServer(async (request, response) => {
    const { messages, tools = [], reasoning_effort: thinking } = await json(request);
    const last = messages.at(-1);
    const isParent = tools.some((tool) => tool.function.name === "chain");
    if (last.role === "tool") {
      if (isParent) model.result = textOf(last);
      else model.childResults.push(textOf(last));
      return stream(response, { content: isParent ? "finished" : textOf(last) }, "stop");
    }
    model.parentPrompt ??= textOf(messages[0]);
    if (isParent) return callTool(response, "chain", { stages });
    model.tasks.push(textOf(last));
    const names = tools.map((tool) => tool.function.name);
    const { authorization } = request.headers;
    model.requests.push({ tools: names, thinking, authorization, system: textOf(messages[0]) });
    const content = await answer(textOf(last), response);
    if (typeof content === "string") return stream(response, { content }, "stop");
    if (content.code) return callTool(response, "codemode", content);
    if (content.command) return callTool(response, "bash", content);
    if (typeof content === "object") return stream(response, { content: content.text }, content.reason);
    return response.writeHead(content).end('{"error":{"message":"the model refuses"}}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  model.port = server.address().port;
  return model;
}
