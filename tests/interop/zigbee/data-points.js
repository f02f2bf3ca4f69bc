// The values that Tuya devices exchange in place of attributes.

/** In the order of their codes. */
const TYPES = ["raw", "bool", "value", "string", "enum", "bitmap"];

/**
 * @param {number} dp
 * @param {string} type
 * @param {any} value For `raw` and `bitmap`, a list of bytes.
 */
export function encodeDataPoint(dp, type, value) {
  const datatype = TYPES.indexOf(type);
  if (datatype < 0) throw new Error(`A data point's type is one of ${TYPES.join(", ")}, not ${type}`);
  if (type !== "value") return { dp, datatype, data: Buffer.from(["bool", "enum"].includes(type) ? [+value] : value) };
  const data = Buffer.alloc(4);
  data.writeInt32BE(value);
  return { dp, datatype, data };
}

/** @param {{datatype: number, data: Buffer | number[]}} point */
export function decodeDataPoint({ datatype, data }) {
  const bytes = Buffer.from(data);
  switch (TYPES[datatype]) {
    case "bool":
      return bytes[0] !== 0;
    case "value":
      return bytes.readInt32BE();
    case "string":
      return bytes.toString();
    case "enum":
      return bytes[0];
    default:
      return [...bytes];
  }
}
