// A stand-in for a model on loopback, in the four protocols that the clients speak. It follows a script of tool calls,
// and keeps every request, which is what a real model would have read.
import { isMapping, parseJson, toList } from "../../core/base/json.ts";

export interface ToolCall {
  name: string;
  /** Text is for a tool that takes free-form input. */
  input: object | string;
}

/** One of a stream's events. Where the protocol names its events, `type` is the name. */
type StreamEvent = Record<string, unknown>;
type Protocol = (id: string, call: ToolCall | undefined) => StreamEvent[];

const ANSWER = "Finished.";

const anthropic: Protocol = (id, call) => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const opening = call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" };
  const rest = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text: ANSWER };
  return [
    { type: "message_start", message: { type: "message", id, model: "mock", role: "assistant", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: opening },
    { type: "content_block_delta", index: 0, delta: rest },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", usage, delta: { stop_reason: call ? "tool_use" : "end_turn" } },
    { type: "message_stop" },
  ];
};

const openAiResponses: Protocol = (id, call) => {
  const item = call
    ? { type: "custom_tool_call", call_id: id, ...call }
    : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: ANSWER }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
};

const openAiChat: Protocol = (id, call) => {
  const calls = toList(call).map(({ name, input }, index) => {
    return { type: "function", id, index, function: { name, arguments: JSON.stringify(input) } };
  });
  const delta = call ? { role: "assistant", tool_calls: calls } : { role: "assistant", content: ANSWER };
  const choice = { index: 0, delta, finish_reason: call ? "tool_calls" : "stop" };
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  return [{ object: "chat.completion.chunk", id, model: "mock", created: 1, choices: [choice], usage }];
};

const gemini: Protocol = (_id, call) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: ANSWER };
  return [{ candidates: [{ finishReason: "STOP", content: { role: "model", parts: [part] } }] }];
};

/** By how the request's path ends. */
const PROTOCOLS: Record<string, Protocol> = {
  "/messages": anthropic,
  "/responses": openAiResponses,
  "/chat/completions": openAiChat,
  ":streamGenerateContent": gemini,
};

function streamOf(events: StreamEvent[]): Response {
  const frames = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
  );
  return new Response(frames.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** A client also asks for titles and summaries, and offers no tools then. */
function offersTools(body: unknown): boolean {
  if (!isMapping(body)) return false;
  const inInput = toList(body.input).some((item) => isMapping(item) && item.type === "additional_tools");
  return inInput || toList(body.tools).length > 0;
}

export class MockModel implements AsyncDisposable {
  /** The body of each request in a conversation. */
  requests: string[] = [];
  /** What it is still to call. After that it only answers. */
  script: ToolCall[] = [];
  #replies = 0;
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));

  get url(): string {
    return `http://127.0.0.1:${this.#server.addr.port}`;
  }

  /** It is the clients' proxy too, so whatever else they would send anywhere is refused here. */
  async #answer(request: Request): Promise<Response> {
    const path = request.method === "POST" ? new URL(request.url).pathname : "";
    const protocol = Object.entries(PROTOCOLS).find(([ending]) => path.endsWith(ending))?.[1];
    if (!protocol) return new Response(null, { status: 403 });
    const body = await request.text();
    const id = `mock_${++this.#replies}`;
    if (!offersTools(parseJson(body))) return streamOf(protocol(id, undefined));
    this.requests.push(body);
    return streamOf(protocol(id, this.script.shift()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }
}
