/** Draws the maze in three dimensions. */

import { Building } from "./building.js";
import { makeRobot, makeYeti } from "./figures.js";
import { RADIANS } from "./world.js";

/** @import * as THREE from "three" */
/** @import {Figure, Frame, Maze, Settings} from "./world.js" */
/** @import {Puppet} from "./figures.js" */

const NIGHT = 0x0d0f16;
const DAY = 0xa9d3f5;
/** The camera keeps this far from every wall, or it would see into them. */
const HEAD_ROOM = 0.1;

/** Takes a model out of its scene, and frees what the graphics card holds of it. @param {THREE.Object3D} model */
function discard(model) {
  model.removeFromParent();
  model.traverse((object) => {
    const { geometry, material } = /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>} */ (object);
    geometry?.dispose();
    material?.map?.dispose();
    material?.dispose();
  });
}

/** @param {Maze} maze @param {{x: number, z: number}} point */
function clearOfWalls(maze, { x, z }) {
  const [cellX, cellZ] = [Math.round(x), Math.round(z)];
  for (let wallZ = cellZ - 1; wallZ <= cellZ + 1; wallZ++) {
    for (let wallX = cellX - 1; wallX <= cellX + 1; wallX++) {
      if (maze.isOpen(wallX, wallZ)) continue;
      const awayX = Math.sign(x - wallX) * Math.max(Math.abs(x - wallX) - 0.499, 0);
      const awayZ = Math.sign(z - wallZ) * Math.max(Math.abs(z - wallZ) - 0.499, 0);
      const gap = Math.hypot(awayX, awayZ);
      if (gap === 0 || gap >= HEAD_ROOM) continue;
      x += awayX * (HEAD_ROOM / gap - 1);
      z += awayZ * (HEAD_ROOM / gap - 1);
    }
  }
  return { x, z };
}

export class Scene {
  /** @type {{maze: Maze, building: Building, isOutdoors: boolean} | null} */
  #place = null;
  /** @type {Map<string, Puppet>} */
  #puppets = new Map();
  #three;
  #renderer;
  #scene;
  #camera;
  #fog;
  #daylight;
  #torch;

  /** @param {typeof THREE} three @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} context */
  constructor(three, canvas, context) {
    this.#three = three;
    this.#renderer = new three.WebGLRenderer({ canvas, context });
    this.#camera = new three.PerspectiveCamera();
    this.#fog = new three.FogExp2(NIGHT);
    this.#daylight = new three.HemisphereLight(0xdfe8ff, 0xb8a898);
    this.#torch = new three.PointLight(0xfff0dc, 1, 0, 0.9);
    this.#scene = new three.Scene().add(this.#daylight, this.#torch);
    this.#scene.fog = this.#fog;
  }

  /** @param {Maze} maze @param {Settings} settings @param {(file: string) => string} urlOf */
  build(maze, settings, urlOf) {
    if (this.#place) discard(this.#place.building.model);
    const building = new Building(this.#three, maze, settings, urlOf);
    this.#place = { maze, building, isOutdoors: settings.ceiling === "sky" };
    this.#scene.add(building.model);
  }

  /** @param {Frame} frame @param {number} elapsed */
  draw(frame, elapsed) {
    if (!this.#place) return;
    const { maze, building, isOutdoors } = this.#place;
    const { eye, isFlying, lit, robots } = frame;
    const { x, z } = isFlying ? eye : clearOfWalls(maze, eye);
    this.#fitCanvas(isFlying);
    this.#camera.position.set(x, eye.height, -z);
    this.#camera.rotation.set(eye.pitch * RADIANS, -eye.angle * RADIANS, 0, "YXZ");
    this.#torch.position.copy(this.#camera.position);
    this.#torch.intensity = isFlying || isOutdoors ? 0.3 : 1.15;
    this.#daylight.intensity = isFlying || isOutdoors ? 2.9 : 1.25;
    this.#fog.color.set(isOutdoors ? DAY : NIGHT);
    this.#fog.density = isFlying ? 0 : isOutdoors ? 0.04 : 0.1;
    this.#renderer.setClearColor(this.#fog.color);

    // A game's own map may have more lamps than the house has switches.
    /** @param {{x: number, z: number}} cell */
    const isOccupied = (cell) => robots.some(({ x, z }) => Math.round(x) === cell.x && Math.round(z) === cell.z);
    building.fadeLamps((number) => lit[number] ?? isOccupied(maze.lights[number]), elapsed);
    this.#placePuppets(frame, elapsed);
    this.#renderer.render(this.#scene, this.#camera);
  }

  dispose() {
    discard(this.#scene);
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  /** @param {boolean} isFlying */
  #fitCanvas(isFlying) {
    const canvas = this.#renderer.domElement;
    const sharpness = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * sharpness) || 1);
    if (canvas.width !== width || canvas.height !== height) this.#renderer.setSize(width, height, false);
    // On an upright screen, the view must still be wide enough to show side passages.
    const fov = Math.min(Math.max(isFlying ? 50 : 68, (2 * Math.atan((0.6 * height) / width)) / RADIANS), 100);
    Object.assign(this.#camera, { fov, aspect: width / height, near: isFlying ? 0.2 : 0.03, far: 300 });
    this.#camera.updateProjectionMatrix();
  }

  /** @param {Frame} frame @param {number} elapsed */
  #placePuppets({ robots, yetis, isFlying }, elapsed) {
    const gone = this.#puppets;
    this.#puppets = new Map();
    /** @param {string} key @param {Figure} figure @param {() => Puppet} create @param {number} turning Its share. */
    const place = (key, figure, create, turning) => {
      const puppet = gone.get(key) ?? create();
      const { model } = puppet;
      if (!gone.delete(key)) this.#scene.add(model);
      this.#puppets.set(key, puppet);
      model.position.set(figure.x, 0, -figure.z);
      const turn = -figure.angle * RADIANS - model.rotation.y;
      model.rotation.y += Math.atan2(Math.sin(turn), Math.cos(turn)) * turning;
      const distance = model.position.distanceTo(this.#camera.position);
      model.visible = isFlying || distance > 0.6;
      const zoom = isFlying ? Math.max(1, distance / 3.2) : Math.min(Math.max(1, distance / 2.5), 2);
      puppet.animate(performance.now() / 1000, figure.isWalking, zoom);
    };
    for (const robot of robots.filter(({ isOwn }) => !isOwn)) {
      place(`robot ${robot.number} ${robot.isIt} ${robot.name}`, robot, () => makeRobot(this.#three, robot), 1);
    }
    for (const yeti of yetis) {
      place(`yeti ${yeti.number}`, yeti, () => makeYeti(this.#three), 1 - Math.exp(-elapsed / 70));
    }
    for (const { model } of gone.values()) discard(model);
  }
}
