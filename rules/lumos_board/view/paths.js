/** The units and paths in which the board is drawn. */

/** SVG units in one radius of the board. */
export const UNIT = 1000;

/** A point in SVG units. @param {number} radius @param {number} angle */
export function polar(radius, angle) {
  const radians = (angle * Math.PI) / 180;
  return [Math.cos(radians), Math.sin(radians)].map((part) => Math.round(part * radius * UNIT * 10) / 10);
}

/** The path of a part of a ring. @param {number} inner @param {number} outer @param {number} from @param {number} to */
export function band(inner, outer, from, to) {
  return (
    `M${polar(inner, from)}L${polar(outer, from)}A${outer * UNIT} ${outer * UNIT} 0 0 1 ${polar(outer, to)}` +
    `L${polar(inner, to)}A${inner * UNIT} ${inner * UNIT} 0 0 0 ${polar(inner, from)}Z`
  );
}
