/** Models of robots and Yetis. Each faces the model's -Z, and stands at its origin. */

import { paintLabel, paintSpot } from "./textures.js";
import { colourOf, shownName } from "./world.js";

/** @import * as THREE from "three" */
/** @typedef {{model: THREE.Group, animate: (seconds: number, isWalking: boolean, zoom: number) => void}} Puppet */

/**
 * @param {typeof THREE} three @param {THREE.Object3D} parent @param {THREE.BufferGeometry} geometry
 * @param {THREE.Material} material @param {number[]} at @param {number[]} scale
 */
function addPart(three, parent, geometry, material, at, scale = [1, 1, 1]) {
  const part = new three.Mesh(geometry, material);
  part.position.fromArray(at);
  part.scale.fromArray(scale);
  parent.add(part);
  return part;
}

/** @param {typeof THREE} three @param {number} size @param {number} color */
function standOnSpot(three, size, color) {
  const model = new three.Group();
  const map = new three.CanvasTexture(paintSpot());
  const material = new three.MeshBasicMaterial({ map, color, transparent: true, depthWrite: false });
  addPart(three, model, new three.PlaneGeometry(size, size).rotateX(-Math.PI / 2), material, [0, 0.008, 0]);
  const body = new three.Group();
  model.add(body);
  return { model, body };
}

/** @param {typeof THREE} three @param {import("./world.js").RobotFigure} robot @returns {Puppet} */
export function makeRobot(three, { number, name, isIt }) {
  const { model, body } = standOnSpot(three, isIt ? 0.95 : 0.5, isIt ? 0xff2010 : 0);
  const paint = new three.MeshPhongMaterial({ color: colourOf(number), shininess: 70 });
  const shell = new three.MeshPhongMaterial({ color: 0xf2f4f7, shininess: 70 });
  const glass = new three.MeshPhongMaterial({ color: 0x10151d, shininess: 120 });
  const glow = new three.MeshBasicMaterial({ color: isIt ? 0xff4838 : 0x7df3ff });
  const ball = new three.SphereGeometry(1, 20, 14);
  addPart(three, body, ball, paint, [0, 0.22, 0], [0.125, 0.15, 0.115]);
  addPart(three, body, ball, glow, [0, 0.26, -0.105], [0.022, 0.022, 0.012]);
  addPart(three, body, ball, shell, [0, 0.45, 0], [0.125, 0.098, 0.11]);
  addPart(three, body, ball, glass, [0, 0.45, -0.045], [0.098, 0.062, 0.076]);
  addPart(three, body, new three.CylinderGeometry(0.004, 0.004, 0.06), glass, [0, 0.57, 0]);
  addPart(three, body, ball, glow, [0, 0.605, 0], [0.015, 0.015, 0.015]);
  for (const side of [-1, 1]) {
    addPart(three, body, ball, glow, [side * 0.038, 0.455, -0.111], [0.015, 0.022, 0.01]);
    addPart(three, body, ball, paint, [side * 0.123, 0.45, 0], [0.02, 0.04, 0.04]);
    addPart(three, body, ball, shell, [side * 0.152, 0.23, 0], [0.026, 0.08, 0.04]).rotation.z = side * 0.25;
  }

  const sign = paintLabel(isIt ? `${shownName(name)} · IT` : shownName(name), isIt ? "#c9281c" : "#141821d9");
  const map = new three.CanvasTexture(sign);
  map.colorSpace = three.SRGBColorSpace;
  const label = new three.Sprite(new three.SpriteMaterial({ map, fog: false }));
  model.add(label);
  return {
    model,
    animate(seconds, isWalking, zoom) {
      body.position.y = 0.012 * Math.sin(seconds * 3 + number);
      body.rotation.x += ((isWalking ? -0.16 : 0) - body.rotation.x) * 0.2;
      label.scale.set((0.085 * zoom * sign.width) / sign.height, 0.085 * zoom, 1);
      label.position.y = 0.6 + 0.1 * zoom;
    },
  };
}

/** A ball with tufts. @param {typeof THREE} three */
function shaggyBall(three) {
  const ball = new three.IcosahedronGeometry(1, 4);
  const { position } = ball.attributes;
  for (let at = 0; at < position.count; at++) {
    const [x, y, z] = [position.getX(at), position.getY(at), position.getZ(at)];
    const tuft = 0.17 * Math.abs(Math.sin(x * 37 + y * 91 + z * 53)) ** 3;
    position.setXYZ(at, x * (1 + tuft), y * (1 + tuft) - tuft * 0.7, z * (1 + tuft));
  }
  return ball;
}

/** @param {typeof THREE} three @returns {Puppet} */
export function makeYeti(three) {
  const { model, body } = standOnSpot(three, 0.85, 0);
  const fur = new three.MeshLambertMaterial({ color: 0xf1f6ff, emissive: 0x1c2330, flatShading: true });
  const skin = new three.MeshLambertMaterial({ color: 0x6fa4d6 });
  const horn = new three.MeshLambertMaterial({ color: 0xd8bf8a });
  const white = new three.MeshBasicMaterial({ color: 0xffffff });
  const black = new three.MeshBasicMaterial({ color: 0x151a2b });
  const shag = shaggyBall(three);
  const ball = new three.SphereGeometry(1, 16, 12);
  const cone = new three.ConeGeometry(1, 1, 10);
  addPart(three, body, shag, fur, [0, 0.38, 0], [0.19, 0.22, 0.15]);
  addPart(three, body, shag, fur, [0, 0.61, -0.02], [0.135, 0.135, 0.12]);
  addPart(three, body, ball, skin, [0, 0.6, -0.1], [0.098, 0.085, 0.065]);
  addPart(three, body, ball, black, [0, 0.568, -0.147], [0.055, 0.024, 0.016]);
  const limbs = [-1, 1].flatMap((side) => {
    addPart(three, body, ball, white, [side * 0.036, 0.625, -0.153], [0.021, 0.023, 0.012]);
    addPart(three, body, ball, black, [side * 0.034, 0.622, -0.163], [0.01, 0.012, 0.006]);
    addPart(three, body, cone, white, [side * 0.028, 0.567, -0.163], [0.009, 0.03, 0.005]);
    addPart(three, body, cone, horn, [side * 0.115, 0.745, -0.03], [0.026, 0.11, 0.026]).rotation.z = -side * 0.55;
    const [arm, leg] = [new three.Group(), new three.Group()];
    arm.position.set(side * 0.19, 0.51, 0);
    arm.rotation.z = side * 0.2;
    addPart(three, arm, shag, fur, [0, -0.12, 0], [0.058, 0.16, 0.06]);
    addPart(three, arm, ball, skin, [0, -0.3, 0], [0.042, 0.05, 0.045]);
    leg.position.set(side * 0.09, 0.24, 0);
    addPart(three, leg, shag, fur, [0, -0.08, 0], [0.072, 0.11, 0.072]);
    addPart(three, leg, ball, skin, [0, -0.21, -0.035], [0.058, 0.03, 0.09]);
    body.add(arm, leg);
    return [
      { limb: arm, swing: side },
      { limb: leg, swing: -side },
    ];
  });
  return {
    model,
    animate(seconds, isWalking) {
      const stride = isWalking ? Math.sin(seconds * 7) : 0;
      for (const { limb, swing } of limbs) limb.rotation.x = 0.55 * swing * stride;
      body.rotation.z = 0.05 * stride;
      body.position.y = 0.015 * Math.abs(stride);
    },
  };
}
