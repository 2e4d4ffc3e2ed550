// A tower defence on a grid: hold the road for eight waves. Illegal commands return the same state.
// The generator and the queue of creeps are hidden, so a saved state cannot be restored.
// make(fault) plants one fault.
const TOWERS = {
  archer: { cost: 10, wave: 0, range: 2, damage: 2, reload: 1 },
  frost: { cost: 14, wave: 1, range: 2, damage: 1, reload: 2 },
  cannon: { cost: 22, wave: 2, range: 3, damage: 4, reload: 3 },
};
const CREEPS = {
  grunt: { wave: 1, hp: 5, speed: 1, armor: 0, bounty: 3 },
  runner: { wave: 2, hp: 4, speed: 2, armor: 0, bounty: 3 },
  knight: { wave: 3, hp: 9, speed: 1, armor: 2, bounty: 5 },
  slime: { wave: 5, hp: 12, speed: 1, armor: 0, bounty: 4 },
  droplet: { wave: Infinity, hp: 3, speed: 1, armor: 0, bounty: 1 },
  warlord: { wave: Infinity, hp: 60, speed: 1, armor: 1, bounty: 20 },
};
const AIMS = ["first", "last", "strongest"];
const LAST_WAVE = 8,
  WARLORD_WAVES = [6, 8],
  MAX_LEVEL = 3,
  CHILL = 3,
  METEOR_DAMAGE = 6,
  METEOR_RECHARGE = 15;

function rand(s, n) {
  s.rng = (s.rng + 0x6d2b79f5) >>> 0;
  let mixed = Math.imul(s.rng ^ (s.rng >>> 15), s.rng | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) % n;
}

const byId = (list, id) => list.find((entry) => entry.id === id);
const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
const place = (s, creep) => s.road[creep.progress];
const upgradeCost = (tower) => TOWERS[tower.kind].cost * tower.level;
const underAttack = (s) => s.queue.length > 0 || s.creeps.length > 0;
const save = ({ rng, queue, ...open }) => ({ ...open, incoming: queue.length });

function layRoad(config, s) {
  let y = rand(s, config.height);
  for (let x = 0; x < config.width; x++) {
    s.road.push({ x, y });
    const bend = x % 2 === 1 ? rand(s, config.height) : y;
    while (y !== bend) {
      y += Math.sign(bend - y);
      s.road.push({ x, y });
    }
  }
}

function spawn(s, kind, progress) {
  const creep = { id: s.nextId++, kind, hp: CREEPS[kind].hp + s.wave - 1, progress, chill: 0 };
  s.creeps.push(creep);
  return creep;
}

export function make(fault) {
  const bug = (name) => name === fault;

  function start(config, seed) {
    const s = {
      rng: seed >>> 0,
      status: "playing",
      wave: 0,
      nextId: 1,
      gold: config.gold,
      lives: config.lives,
      recharge: 0,
      road: [],
      towers: [],
      creeps: [],
      queue: [],
    };
    layRoad(config, s);
    return s;
  }

  function legal(config, s, c) {
    if (s.status !== "playing") return false;
    if ("x" in c && (c.x >= config.width || c.y >= config.height)) return false;
    const tower = byId(s.towers, c.tower);
    switch (c.type) {
      case "build": {
        const { cost, wave } = TOWERS[c.kind],
          here = (other) => distance(other, c) === 0;
        return s.gold >= cost && s.wave >= wave && !s.road.some(here) && !s.towers.some(here);
      }
      case "upgrade":
        return (
          !!tower && s.gold >= upgradeCost(tower) && (tower.level < MAX_LEVEL || bug("upgrade-past-cap"))
        );
      case "sell":
        return !!tower;
      case "aim":
        return !!tower && tower.aim !== c.aim;
      case "meteor":
        return s.recharge === 0 && s.creeps.length > 0;
      case "callWave":
        return s.queue.length === 0 && s.wave < LAST_WAVE;
      default:
        return c.type === "tick" && underAttack(s);
    }
  }

  function moves(config, s) {
    const all = [{ type: "tick" }, { type: "callWave" }];
    for (let y = 0; y < config.height; y++) {
      for (let x = 0; x < config.width; x++) {
        all.push({ type: "meteor", x, y });
        for (const kind in TOWERS) all.push({ type: "build", kind, x, y });
      }
    }
    for (const { id: tower } of s.towers) {
      all.push({ type: "upgrade", tower }, { type: "sell", tower });
      for (const aim of AIMS) all.push({ type: "aim", tower, aim });
    }
    return all.filter((c) => legal(config, s, c));
  }

  function hurt(creep, damage) {
    const dealt = damage - CREEPS[creep.kind].armor;
    creep.hp -= dealt < 1 && bug("armor-blocks-fully") ? 0 : Math.max(1, dealt);
  }

  function chooseTarget(s, tower) {
    const near = s.creeps.filter(
      (creep) => creep.hp > 0 && distance(place(s, creep), tower) <= TOWERS[tower.kind].range,
    );
    const merit = (creep) =>
      ({ first: creep.progress, last: -creep.progress, strongest: creep.hp })[tower.aim];
    const best = Math.max(...near.map(merit)),
      tied = near.filter((creep) => merit(creep) === best);
    return tower.aim === "strongest" && tied.length > 1 && bug("strongest-tie-takes-newest")
      ? tied.at(-1)
      : tied[0];
  }

  function shoot(s, tower) {
    if (tower.cooldown > 0 && --tower.cooldown > 0) return;
    const target = chooseTarget(s, tower),
      { damage, reload } = TOWERS[tower.kind];
    if (!target) return;
    tower.cooldown = reload;
    hurt(target, damage * tower.level);
    if (tower.kind === "frost") {
      const resists = target.kind === "warlord" && !bug("warlord-fully-chilled");
      target.chill = resists ? CHILL - 1 : CHILL;
    }
    if (tower.kind !== "cannon") return;
    for (const creep of s.creeps) {
      if (creep !== target && distance(place(s, creep), place(s, target)) <= 1) hurt(creep, 2 * tower.level);
    }
  }

  function bury(s) {
    const dead = s.creeps.filter((creep) => creep.hp <= 0);
    s.creeps = s.creeps.filter((creep) => creep.hp > 0);
    for (const creep of dead) {
      s.gold += CREEPS[creep.kind].bounty;
      if (creep.kind !== "slime") continue;
      for (const behind of [0, 1]) {
        const droplet = spawn(s, "droplet", Math.max(0, creep.progress - behind));
        if (creep.chill > 0 && !bug("droplets-lose-chill")) droplet.chill = creep.chill;
      }
    }
  }

  function march(s) {
    for (const creep of s.creeps) {
      // A chilled creep moves only on every other tick.
      if (creep.chill % 2 === 0) creep.progress += CREEPS[creep.kind].speed;
      if (creep.chill > 0) creep.chill--;
      if (creep.progress >= s.road.length)
        s.lives = Math.max(0, s.lives - (creep.kind === "warlord" ? 5 : 1));
    }
    s.creeps = s.creeps.filter((creep) => creep.progress < s.road.length);
  }

  function settle(s) {
    if (s.lives === 0) s.status = "lost";
    if (s.lives === 0 || underAttack(s)) return;
    s.gold += 5 + Math.min(5, Math.floor(s.gold / 10));
    if (!bug("lull-keeps-cooldowns")) for (const tower of s.towers) tower.cooldown = 0;
    if (s.wave === LAST_WAVE) s.status = "won";
  }

  const actions = {
    build(s, { kind, x, y }) {
      s.gold -= TOWERS[kind].cost;
      s.towers.push({
        id: s.nextId++,
        kind,
        x,
        y,
        level: 1,
        aim: "first",
        cooldown: 0,
        spent: TOWERS[kind].cost,
      });
    },
    upgrade(s, c) {
      const tower = byId(s.towers, c.tower),
        cost = upgradeCost(tower);
      s.gold -= cost;
      tower.spent += cost;
      tower.level++;
    },
    sell(s, c) {
      const tower = byId(s.towers, c.tower);
      s.gold += (bug("refund-ignores-upgrades") ? TOWERS[tower.kind].cost : tower.spent) >> 1;
      s.towers = s.towers.filter((other) => other !== tower);
    },
    aim(s, c) {
      byId(s.towers, c.tower).aim = c.aim;
    },
    meteor(s, c) {
      for (const creep of s.creeps) if (distance(place(s, creep), c) <= 1) hurt(creep, METEOR_DAMAGE);
      s.recharge = METEOR_RECHARGE;
      bury(s);
      settle(s);
    },
    callWave(s) {
      // Calling a wave early earns a coin for each creep still on the road.
      if (!bug("no-early-call-bonus")) s.gold += s.creeps.length;
      s.wave++;
      const kinds = Object.keys(CREEPS).filter((kind) => CREEPS[kind].wave <= s.wave);
      for (let i = 0; i < 3 + s.wave; i++) s.queue.push(kinds[rand(s, kinds.length)]);
      if (WARLORD_WAVES.includes(s.wave)) s.queue.push("warlord");
    },
    tick(s) {
      march(s);
      if (s.queue.length > 0) spawn(s, s.queue.shift(), 0);
      for (const tower of s.towers) shoot(s, tower);
      if (s.recharge > 0) s.recharge--;
      bury(s);
      settle(s);
    },
  };

  function step(config, state, command) {
    if (!legal(config, state, command)) return state;
    const s = JSON.parse(JSON.stringify(state));
    actions[command.type](s, command);
    return s;
  }

  return { start, step, moves, save };
}
