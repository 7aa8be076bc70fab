// Writes the few Protocol Buffers messages that an ONNX file needs.
import { encode } from "../../base/files.ts";

/** Kept in pieces, so that a large table is copied once. */
type Message = Uint8Array[];

const TYPES = { float: 1, int8: 3, int64: 7 };
const ATTRIBUTE_TYPES = { float: 1, int: 2 };
const IR_VERSION = 8;
const OPSETS = { "": 17, "com.microsoft": 1 };

// The field numbers of each message in onnx.proto.
const MODEL = { irVersion: 1, graph: 7, opsetImport: 8 };
const OPSET = { domain: 1, version: 2 };
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, opType: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, float: 2, int: 3, type: 20 };
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9 };
const VALUE_INFO = { name: 1, type: 2 };
const TYPE = { tensorType: 1 };
const TENSOR_TYPE = { elementType: 1 };

const WIRE_TYPES = { varint: 0, lengthDelimited: 2, fixed32: 5 };

export const FLOAT_TYPE: number = TYPES.float;

/** Seven bits to a byte, lowest first. The top bit says that more follow. */
function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = value;
  while (rest >= 0x80) {
    bytes.push(0x80 + rest % 0x80);
    rest = Math.floor(rest / 0x80);
  }
  return Uint8Array.of(...bytes, rest);
}

function tag(field: number, wireType: number): Uint8Array {
  return varint((field << 3) | wireType);
}

function sizeOf(message: Message): number {
  return message.reduce((size, piece) => size + piece.length, 0);
}

function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

function integer(field: number, value: number): Message {
  return [tag(field, WIRE_TYPES.varint), varint(value)];
}

function float(field: number, value: number): Message {
  return [tag(field, WIRE_TYPES.fixed32), bytesOf(Float32Array.of(value))];
}

function text(field: number, value: string): Message {
  return nested(field, [encode(value)]);
}

function nested(field: number, ...parts: Message[]): Message {
  const content = parts.flat();
  return [tag(field, WIRE_TYPES.lengthDelimited), varint(sizeOf(content)), ...content];
}

function attribute(name: string, value: number): Message {
  const typedValue = Number.isInteger(value)
    ? [integer(ATTRIBUTE.int, value), integer(ATTRIBUTE.type, ATTRIBUTE_TYPES.int)]
    : [float(ATTRIBUTE.float, value), integer(ATTRIBUTE.type, ATTRIBUTE_TYPES.float)];
  return nested(NODE.attribute, text(ATTRIBUTE.name, name), ...typedValue);
}

/** Declares an input or an output of the graph. */
function valueInfo(field: number, name: string, elementType: number): Message {
  const tensorType = nested(TYPE.tensorType, integer(TENSOR_TYPE.elementType, elementType));
  return nested(field, text(VALUE_INFO.name, name), nested(VALUE_INFO.type, tensorType));
}

function concatenate(message: Message): Uint8Array {
  const bytes = new Uint8Array(sizeOf(message));
  let offset = 0;
  for (const piece of message) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}

/** A computation under construction. Each method gives the name of the value that it adds. */
export class Graph {
  readonly #parts: Message[] = [];

  input(name: string): string {
    this.#parts.push(valueInfo(GRAPH.input, name, TYPES.int64));
    return name;
  }

  constant(values: Float32Array | Int8Array, shape: number[] = [values.length]): string {
    const name = `v${this.#parts.length}`;
    this.#parts.push(nested(
      GRAPH.initializer,
      ...shape.map((size) => integer(TENSOR.dims, size)),
      integer(TENSOR.dataType, values instanceof Int8Array ? TYPES.int8 : TYPES.float),
      text(TENSOR.name, name),
      nested(TENSOR.rawData, [bytesOf(values)]),
    ));
    return name;
  }

  /** `operator` is `Name` or `domain:Name`. An input that is left out is `""`. */
  node(operator: string, inputs: string[], attributes: Record<string, number> = {}): string {
    const name = `v${this.#parts.length}`;
    const [type, domain = ""] = operator.split(":").reverse();
    this.#parts.push(nested(
      GRAPH.node,
      ...inputs.map((input) => text(NODE.input, input)),
      text(NODE.output, name),
      text(NODE.opType, type),
      ...Object.entries(attributes).map(([key, value]) => attribute(key, value)),
      text(NODE.domain, domain),
    ));
    return name;
  }

  toFile(output: string): Uint8Array {
    const graph = [...this.#parts, text(GRAPH.name, "encoder"), valueInfo(GRAPH.output, output, TYPES.float)];
    const opsets = Object.entries(OPSETS).map(([domain, version]) =>
      nested(MODEL.opsetImport, text(OPSET.domain, domain), integer(OPSET.version, version))
    );
    const model = [integer(MODEL.irVersion, IR_VERSION), nested(MODEL.graph, ...graph), ...opsets];
    return concatenate(model.flat());
  }
}
