package main

import (
	"encoding/json"
	"fmt"
	"math"
)

// An engine holds the rules of one suite. Config and State go through encoding/json, which leaves out
// unexported fields and writes a nil slice as null. Seeds and commands come as it decodes into any.
type engine[Config, State any] struct {
	start func(config Config, seed any) (State, error)
	step  func(config Config, state *State, command any) error

	// The rest are optional.

	// digest gives the state's canonical text.
	digest func(config Config, state State) (string, error)
	// moves lists the legal commands, or a sample of them, and none once the game is over.
	moves func(config Config, state State) []any
	// save gives what to encode in place of the state itself.
	save func(state State) any
	// restore makes a state from what was encoded of it. Without it, no saved game is resumed.
	restore func(config Config, saved json.RawMessage) (State, error)
}

// A refusal is the error that refuses a whole case, with a code from the suite's RULES.md.
type refusal struct {
	Code    string `json:"error"`
	Message string `json:"message"`
	Detail  any    `json:"detail,omitempty"`
}

func (r *refusal) Error() string { return r.Message }

func refuse(code, format string, values ...any) *refusal {
	return &refusal{Code: code, Message: fmt.Sprintf(format, values...)}
}

// restoreFromJSON is the restore of a State whose JSON holds all of it.
func restoreFromJSON[Config, State any](_ Config, saved json.RawMessage) (state State, err error) {
	err = json.Unmarshal(saved, &state)
	return state, err
}

// decode reads a JSON value, such as a command, into a type of yours.
func decode[T any](value any) (decoded T, err error) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	return decoded, err
}

// integerIn reads a JSON value as an integer in lowest..highest.
func integerIn(value any, lowest, highest int64) (int64, bool) {
	number, ok := value.(float64)
	if !ok || number != math.Trunc(number) || number < float64(lowest) || number > float64(highest) {
		return 0, false
	}
	return int64(number), true
}
