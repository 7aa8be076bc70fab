import { answerCalls } from "../../base/thread.ts";
import { namesInProse } from "./_names_in_prose.ts";

answerCalls(namesInProse);
