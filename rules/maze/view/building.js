/**
 * The maze as a model: floor, ceiling, walls, pictures and lamps.
 *
 * The maze's +Z is the model's -Z. Lamplight is worked out for each vertex beforehand, which costs
 * nothing to draw and, unlike a point light, does not shine through walls.
 */

import { paintSpot, paintSurface } from "./textures.js";

/** @import * as THREE from "three" */
/** @import {Maze, Settings} from "./world.js" */
/** @typedef {[x: number, y: number, z: number]} Point */

/** @type {Record<string, string>} */
const PICTURES = { a: "bug.svg", b: "smiley.svg", c: "tree.svg", d: "coffee.svg" };
const SIDES = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];
const LAMP_HEIGHT = 0.86;
const LAMP_REACH = 3.2;
const LAMP_COLOUR = [1, 0.72, 0.36];
const EMBER = 0.3;
const MOST_GLOWING_LAMPS = 64;

/** Squares of one material, each split into a grid of vertices. Its points are in the maze's axes. */
class Surface {
  /** @type {number[]} */ positions = [];
  /** @type {number[]} */ uvs = [];
  /** @type {number[]} */ triangles = [];
  /** @type {number[]} */ shades = [];

  /** @param {number} pieces Along each side of a square. @param {(point: Point) => number} shadeAt */
  constructor(pieces, shadeAt) {
    this.pieces = pieces;
    this.shadeAt = shadeAt;
  }

  /**
   * @param {(across: number, up: number) => Point} pointAt Takes -0.5 to 0.5, as seen from the front.
   * @param {number} brightness
   */
  addSquare(pointAt, brightness = 1) {
    const side = this.pieces + 1;
    for (let row = 0; row < side; row++) {
      for (let column = 0; column < side; column++) {
        const at = this.shades.length;
        if (row < this.pieces && column < this.pieces) {
          this.triangles.push(at, at + 1, at + side, at + 1, at + side + 1, at + side);
        }
        const point = pointAt(column / this.pieces - 0.5, row / this.pieces - 0.5);
        this.positions.push(point[0], point[1], -point[2]);
        this.uvs.push(column / this.pieces, row / this.pieces);
        this.shades.push(brightness * this.shadeAt(point));
      }
    }
  }
}

/** Darkens the corners. @param {Maze} maze @param {Point} point */
function cornerShade(maze, [x, y, z]) {
  let open = 0;
  for (const dx of [-0.1, 0.1]) {
    for (const dz of [-0.1, 0.1]) open += Number(maze.isOpen(Math.round(x + dx), Math.round(z + dz)));
  }
  return Math.min(1, open / (y > 0 && y < 1 ? 2 : 4)) ** 1.3;
}

/**
 * How much of a lamp's light reaches a point.
 * @param {Maze} maze @param {{x: number, z: number}} lamp @param {Point} point
 */
function glowAt(maze, lamp, [x, y, z]) {
  if (Math.abs(x - lamp.x) > LAMP_REACH || Math.abs(z - lamp.z) > LAMP_REACH) return 0;
  const distance = Math.hypot(x - lamp.x, y - LAMP_HEIGHT, z - lamp.z);
  if (distance > LAMP_REACH) return 0;
  for (let part = 0.09; part < 1; part += 0.1) {
    if (!maze.isOpen(Math.round(lamp.x + (x - lamp.x) * part), Math.round(lamp.z + (z - lamp.z) * part))) return 0;
  }
  return (4.5 * (1 - distance / LAMP_REACH)) / (0.7 + distance * distance);
}

export class Building {
  /** @type {{shades: number[], colours: THREE.BufferAttribute, glows: Map<number, number>[]}[]} */
  #litSurfaces = [];
  /** @type {{level: number, bulb: THREE.MeshBasicMaterial, halo: THREE.SpriteMaterial}[]} */
  #lamps = [];
  #three;
  #maze;

  /**
   * @param {typeof THREE} three @param {Maze} maze @param {Settings} settings
   * @param {(file: string) => string} urlOf
   */
  constructor(three, maze, settings, urlOf) {
    this.#three = three;
    this.#maze = maze;
    this.model = new three.Group();
    const pieces = maze.cells.length > 1000 ? 2 : 5;
    const [floor, ceiling, walls] = [0, 1, 2].map(() => new Surface(pieces, (point) => cornerShade(maze, point)));
    const outside = new Surface(1, () => 0.4);
    /** @type {Record<string, Surface>} */
    const pictures = {};
    for (const { x, z, letter } of maze.cells) {
      floor.addSquare((across, up) => [x + across, 0, z + up]);
      ceiling.addSquare((across, up) => [x + across, 1, z - up]);
      for (const [dx, dz] of SIDES.filter(([dx, dz]) => !maze.isOpen(x + dx, z + dz))) {
        /** @type {(out: number, size: number) => (across: number, up: number) => Point} */
        const onWall = (out, size) => (across, up) => [
          x + dx * out + dz * across * size,
          0.5 + up * size,
          z + dz * out - dx * across * size,
        ];
        // Walls that meet differ a little, or a corner would be hard to see.
        walls.addSquare(onWall(0.5, 1), dx === 0 ? 1.15 : 0.8);
        if (letter in PICTURES) {
          pictures[letter] ??= new Surface(1, () => 1.1);
          pictures[letter].addSquare(onWall(0.49, 0.46));
        }
      }
    }
    this.#addOutside(outside);
    const wall = this.#texture(settings.wall);
    this.#addSurface(walls, wall);
    this.#addSurface(outside, wall, []);
    this.#addSurface(floor, this.#texture(settings.floor));
    if (settings.ceiling !== "sky") this.#addSurface(ceiling, this.#texture(settings.ceiling));
    for (const [letter, surface] of Object.entries(pictures)) {
      this.#addSurface(surface, this.#texture(urlOf(PICTURES[letter])), []);
    }
    const spot = new three.CanvasTexture(paintSpot());
    for (const light of maze.lights) this.#addLamp(light, spot, settings.ceiling !== "sky");
    this.#relight();
  }

  /** Lets the lamps fade towards on or off. @param {(number: number) => boolean} isOn @param {number} elapsed */
  fadeLamps(isOn, elapsed) {
    let hasChanged = false;
    for (const [number, lamp] of this.#lamps.entries()) {
      const gap = (isOn(number) ? 1 : EMBER) - lamp.level;
      if (Math.abs(gap) < 0.001) continue;
      lamp.level += Math.sign(gap) * Math.min(Math.abs(gap), elapsed / 300);
      hasChanged = true;
    }
    if (hasChanged) this.#relight();
  }

  /** The tops of the walls and the rim, which only the Observer sees. @param {Surface} surface */
  #addOutside(surface) {
    const { width, depth } = this.#maze;
    for (let z = -1; z <= depth; z++) {
      for (let x = -1; x <= width; x++) {
        if (!this.#maze.isOpen(x, z)) surface.addSquare((across, up) => [x + across, 1, z + up]);
        for (const [dx, dz] of SIDES) {
          if (x + dx >= -1 && x + dx <= width && z + dz >= -1 && z + dz <= depth) continue;
          surface.addSquare((across, up) => [x + dx / 2 - dz * across, 0.5 + up, z + dz / 2 + dx * across]);
        }
      }
    }
  }

  /** @param {string} source A surface's name, or the URL of an image. */
  #texture(source) {
    const three = this.#three;
    const texture = source.includes(":")
      ? new three.TextureLoader().load(source)
      : new three.CanvasTexture(paintSurface(source));
    texture.colorSpace = three.SRGBColorSpace;
    texture.anisotropy = 4;
    return texture;
  }

  /** @param {Surface} surface @param {THREE.Texture} map @param {{x: number, z: number}[]} lamps That light it. */
  #addSurface({ positions, uvs, triangles, shades }, map, lamps = this.#maze.lights.slice(0, MOST_GLOWING_LAMPS)) {
    const three = this.#three;
    const colours = new three.BufferAttribute(new Float32Array(positions.length), 3);
    const geometry = new three.BufferGeometry()
      .setAttribute("position", new three.Float32BufferAttribute(positions, 3))
      .setAttribute("uv", new three.Float32BufferAttribute(uvs, 2))
      .setAttribute("color", colours)
      .setIndex(triangles);
    geometry.computeVertexNormals();
    this.model.add(new three.Mesh(geometry, new three.MeshLambertMaterial({ map, vertexColors: true })));
    const glows = lamps.map((lamp) => {
      const glow = new Map();
      for (let at = 0; at < shades.length; at++) {
        const amount = glowAt(this.#maze, lamp, [positions[3 * at], positions[3 * at + 1], -positions[3 * at + 2]]);
        if (amount > 0) glow.set(at, amount * shades[at]);
      }
      return glow;
    });
    this.#litSurfaces.push({ shades, colours, glows });
  }

  /** @param {{x: number, z: number}} cell @param {THREE.Texture} spot @param {boolean} hasCeiling */
  #addLamp({ x, z }, spot, hasCeiling) {
    const three = this.#three;
    const bulb = new three.MeshBasicMaterial();
    const halo = new three.SpriteMaterial({
      map: spot,
      color: 0xffc070,
      blending: three.AdditiveBlending,
      depthWrite: false,
    });
    const lamp = new three.Group().add(new three.Mesh(new three.SphereGeometry(0.04, 16, 12), bulb));
    lamp.add(new three.Sprite(halo)).children[1].scale.setScalar(0.5);
    if (hasCeiling) {
      const brass = new three.MeshLambertMaterial({ color: 0x6b5426 });
      lamp.add(new three.Mesh(new three.ConeGeometry(0.085, 0.05, 16).translate(0, 0.045, 0), brass));
      lamp.add(new three.Mesh(new three.CylinderGeometry(0.005, 0.005, 0.1).translate(0, 0.1, 0), brass));
    }
    lamp.position.set(x, LAMP_HEIGHT, -z);
    this.model.add(lamp);
    this.#lamps.push({ level: EMBER, bulb, halo });
  }

  #relight() {
    for (const { level, bulb, halo } of this.#lamps) {
      bulb.color.setRGB(1, 0.3 + 0.65 * level, 0.75 * level * level);
      halo.opacity = level;
    }
    for (const { shades, colours, glows } of this.#litSurfaces) {
      for (const [at, shade] of shades.entries()) colours.setXYZ(at, shade, shade, shade);
      for (const [number, glow] of glows.entries()) {
        for (const [at, amount] of glow) {
          for (let channel = 0; channel < 3; channel++) {
            colours.array[3 * at + channel] += amount * this.#lamps[number].level * LAMP_COLOUR[channel];
          }
        }
      }
      colours.needsUpdate = true;
    }
  }
}
