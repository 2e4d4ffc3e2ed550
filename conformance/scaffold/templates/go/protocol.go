// Adapter protocol, version 1. Adding a suite changes nothing here.

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

type request struct {
	Op       string
	ID       int64
	Suite    string
	Config   json.RawMessage
	Trace    bool
	From     int
	Moves    bool
	Checksum []string
	Cases    []testCase
}

type testCase struct {
	Seed     json.RawMessage
	State    json.RawMessage
	Game     *int
	Digests  []int
	Commands []any
}

type result struct {
	States  []json.RawMessage `json:"states"`
	Digest  any               `json:"digest,omitempty"`
	Digests []any             `json:"digests,omitempty"`
	Moves   any               `json:"moves,omitempty"`
}

// A suite is an engine of any Config and State.
type suite interface {
	capabilities() []string
	run(request, games) ([]any, error)
}

// games holds, by number, the state of each game that the harness may go on with.
type games map[int]any

// serve answers requests until they end.
func serve(suites map[string]suite, requests io.Reader, replies io.Writer) error {
	// A Decoder takes a line of any length; bufio.Scanner stops at 64 KiB.
	decoder, encoder := json.NewDecoder(requests), json.NewEncoder(replies)
	kept := games{}
	for {
		var next request
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		reply, err := answer(suites, next, kept)
		if err != nil {
			return err
		}
		if err := encoder.Encode(reply); err != nil {
			return err
		}
	}
}

func answer(suites map[string]suite, r request, kept games) (map[string]any, error) {
	if r.Op == "hello" {
		names, capabilities := []string{}, map[string][]string{}
		for name, offered := range suites {
			names = append(names, name)
			capabilities[name] = offered.capabilities()
		}
		return map[string]any{
			"protocol": 1, "language": "go", "suites": names, "suiteCapabilities": capabilities,
		}, nil
	}
	asked, ok := suites[r.Suite]
	if !ok {
		return nil, fmt.Errorf("no engine for the suite %s", r.Suite)
	}
	results, err := asked.run(r, kept)
	return map[string]any{"id": r.ID, "results": results}, err
}

func (e engine[Config, State]) capabilities() []string {
	names := []string{"continue", "digests"}
	if e.moves != nil {
		names = append(names, "moves")
	}
	if e.restore != nil {
		names = append(names, "restore")
	}
	return names
}

func (e engine[Config, State]) run(r request, kept games) ([]any, error) {
	var config Config
	unreadable := json.Unmarshal(r.Config, &config)
	results := make([]any, len(r.Cases))
	for i, c := range r.Cases {
		if unreadable != nil {
			results[i] = refuse("invalid_config", "%v", unreadable)
			continue
		}
		var refused *refusal
		if played, err := e.play(config, r, c, kept); err == nil {
			results[i] = played
		} else if errors.As(err, &refused) {
			results[i] = refused
		} else {
			return nil, err
		}
	}
	return results, nil
}

func (e engine[Config, State]) play(config Config, r request, c testCase, kept games) (*result, error) {
	state, err := e.begin(config, c, kept)
	if err != nil {
		return nil, err
	}
	played := &result{}
	for step := 0; step <= len(c.Commands); step++ {
		if step > 0 {
			if err := e.step(config, &state, c.Commands[step-1]); err != nil {
				return nil, err
			}
		}
		if step == len(c.Commands) || r.Trace && step >= r.From {
			saved, err := e.encode(&state)
			if err != nil {
				return nil, err
			}
			played.States = append(played.States, saved)
		}
		if next := len(played.Digests); next < len(c.Digests) && step == c.Digests[next] {
			digest, err := e.digestOrChecksum(config, &state, r.Checksum)
			if err != nil {
				return nil, err
			}
			played.Digests = append(played.Digests, digest)
		}
	}
	if r.Moves && e.moves != nil {
		played.Moves = e.moves(config, state)
	}
	if c.Game != nil {
		kept[*c.Game] = &state
	}
	played.Digest, err = e.digestOrChecksum(config, &state, nil)
	return played, err
}

func (e engine[Config, State]) begin(config Config, c testCase, kept games) (state State, err error) {
	switch {
	case c.Seed != nil:
		var seed any
		if err := json.Unmarshal(c.Seed, &seed); err != nil {
			return state, err
		}
		return e.start(config, seed)
	case c.State == nil:
		return *kept[*c.Game].(*State), nil
	default:
		return e.restore(config, c.State)
	}
}

func (e engine[Config, State]) encode(state *State) (json.RawMessage, error) {
	if e.save != nil {
		return json.Marshal(e.save(*state))
	}
	return json.Marshal(state)
}

// digestOrChecksum gives the field of the saved state that keys lead to or, without keys, the digest.
func (e engine[Config, State]) digestOrChecksum(config Config, state *State, keys []string) (any, error) {
	if keys == nil {
		if e.digest == nil {
			return nil, nil
		}
		return e.digest(config, *state)
	}
	value, err := e.encode(state)
	for _, key := range keys {
		var fields map[string]json.RawMessage
		if json.Unmarshal(value, &fields) != nil {
			return nil, err
		}
		value = fields[key]
	}
	return value, err
}
