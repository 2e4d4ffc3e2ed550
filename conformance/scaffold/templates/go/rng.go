// The suite rng, and MINSTD for other engines to draw from.

package main

const (
	modulus    = 2_147_483_647
	multiplier = 48_271
)

// A minstd is the generator's whole state. It has 64 bits because the product needs 47.
type minstd int64

func newMinstd(seed any) (minstd, error) {
	state, ok := integerIn(seed, 1, modulus-1)
	if !ok {
		return 0, refuse("invalid_seed", "the seed must be an integer in 1..%d, not %v", modulus-1, seed)
	}
	return minstd(state), nil
}

func (g *minstd) next() int64 {
	*g = *g * multiplier % modulus
	return int64(*g)
}

func (g *minstd) below(bound int64) int64 {
	return g.next() % bound
}

func shuffle[Item any](g *minstd, items []Item) {
	for i := len(items) - 1; i > 0; i-- {
		j := g.below(int64(i + 1))
		items[i], items[j] = items[j], items[i]
	}
}

type rngState struct {
	Rng    minstd `json:"rng"`
	Output any    `json:"output"`
}

var rngEngine = engine[struct{}, rngState]{
	start: startRng, step: stepRng, restore: restoreFromJSON[struct{}, rngState],
}

func startRng(_ struct{}, seed any) (rngState, error) {
	generator, err := newMinstd(seed)
	return rngState{Rng: generator}, err
}

func stepRng(_ struct{}, state *rngState, command any) error {
	if command == "next" {
		state.Output = state.Rng.next()
	} else if n, ok := argument(command, "below", 1, modulus-1); ok {
		state.Output = state.Rng.below(n)
	} else if n, ok := argument(command, "shuffle", 0, 1000); ok {
		items := make([]int, n)
		for i := range items {
			items[i] = i
		}
		shuffle(&state.Rng, items)
		state.Output = items
	} else if n, ok := argument(command, "skip", 1, 10_000); ok {
		for ; n > 1; n-- {
			state.Rng.next()
		}
		state.Output = state.Rng.next()
	} else {
		return refuse("invalid_command", "not a command: %v", command)
	}
	return nil
}

// argument reads n from the command {name: n}.
func argument(command any, name string, lowest, highest int64) (int64, bool) {
	fields, _ := command.(map[string]any)
	n, ok := integerIn(fields[name], lowest, highest)
	return n, ok && len(fields) == 1
}
