// The suite rts: the simulation in sim/, as an engine.

package main

import (
	"math"
	"strconv"

	"adapter/sim"
)

var rtsEngine = engine[sim.Config, sim.World]{
	start: startRts, step: stepRts, digest: digestRts, restore: restoreFromJSON[sim.Config, sim.World],
}

func startRts(config sim.Config, seed any) (sim.World, error) {
	rng, ok := integerIn(seed, 1, math.MaxInt32-1)
	if !ok {
		return sim.World{}, refuse("invalid_seed", "not a seed: %v", seed)
	}
	return *sim.New(config, rng), nil
}

func stepRts(config sim.Config, world *sim.World, command any) error {
	fields, _ := command.(map[string]any)
	op, _ := fields["op"].(string)
	number := func(name string) int64 {
		value, _ := fields[name].(float64)
		return int64(value)
	}
	world.Apply(config, sim.Command{
		Op: op, Player: number("player"), Unit: number("unit"), Target: number("target"), X: number("x"), Y: number("y"),
	})
	return nil
}

func digestRts(_ sim.Config, world sim.World) (string, error) {
	return strconv.FormatUint(world.Checksum, 10), nil
}
