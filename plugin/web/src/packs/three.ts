/** Gives three.js a chunk of its own, which only a view that asks for it loads. */

export * from "three";
