// Writes the few Protocol Buffers messages that an ONNX file needs. The numbers are the fields of onnx.proto.
import { encode } from "../../base/files.ts";

/** Kept in pieces, so that a large table is copied once. */
type Message = Uint8Array[];

const TYPES = { float: 1, int8: 3, int64: 7 };
const ATTRIBUTE_TYPES = { float: 1, int: 2 };
const IR_VERSION = 8;
const OPSETS = { "": 17, "com.microsoft": 1 };

export const FLOAT_TYPE: number = TYPES.float;

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  for (; value > 127; value = Math.floor(value / 128)) bytes.push(value % 128 + 128);
  return Uint8Array.of(...bytes, value);
}

const sizeOf = (message: Message): number => message.reduce((size, piece) => size + piece.length, 0);
const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
const integer = (field: number, value: number): Message => [varint(field * 8), varint(value)];
const float = (field: number, value: number): Message => [varint(field * 8 + 5), bytesOf(Float32Array.of(value))];
const text = (field: number, value: string): Message => nested(field, [encode(value)]);

function nested(field: number, ...parts: Message[]): Message {
  const content = parts.flat();
  return [varint(field * 8 + 2), varint(sizeOf(content)), ...content];
}

function attribute([name, value]: [string, number]): Message {
  return Number.isInteger(value)
    ? nested(5, text(1, name), integer(3, value), integer(20, ATTRIBUTE_TYPES.int))
    : nested(5, text(1, name), float(2, value), integer(20, ATTRIBUTE_TYPES.float));
}

function port(field: number, name: string, type: number): Message {
  return nested(field, text(1, name), nested(2, nested(1, integer(1, type))));
}

/** A computation under construction. Each method gives the name of the value that it adds. */
export class Graph {
  readonly #parts: Message[] = [];

  input(name: string): string {
    this.#parts.push(port(11, name, TYPES.int64));
    return name;
  }

  constant(values: Float32Array | Int8Array, shape: number[] = [values.length]): string {
    const name = `v${this.#parts.length}`;
    const type = integer(2, values instanceof Int8Array ? TYPES.int8 : TYPES.float);
    this.#parts.push(
      nested(5, ...shape.map((size) => integer(1, size)), type, text(8, name), nested(9, [bytesOf(values)])),
    );
    return name;
  }

  /** `operator` is `Name` or `domain:Name`. An input that is left out is `""`. */
  node(operator: string, inputs: string[], attributes: Record<string, number> = {}): string {
    const name = `v${this.#parts.length}`;
    const [type, domain = ""] = operator.split(":").reverse();
    const wiring = [...inputs.map((input) => text(1, input)), text(2, name)];
    this.#parts.push(
      nested(1, ...wiring, text(4, type), ...Object.entries(attributes).map(attribute), text(7, domain)),
    );
    return name;
  }

  toFile(output: string): Uint8Array {
    const message = [
      integer(1, IR_VERSION),
      nested(7, ...this.#parts, text(2, "encoder"), port(12, output, TYPES.float)),
      ...Object.entries(OPSETS).map(([domain, version]) => nested(8, text(1, domain), integer(2, version))),
    ].flat();
    const file = new Uint8Array(sizeOf(message));
    message.reduce((at, piece) => (file.set(piece, at), at + piece.length), 0);
    return file;
  }
}
